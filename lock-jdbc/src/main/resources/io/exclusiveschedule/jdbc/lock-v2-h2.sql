-- Exclusive Schedule: the lock table for H2, format 2. Times are epoch milliseconds on the database clock.
-- Names are UTF-8 bytes, because H2 applies its collation to every text column.
-- Look one up with WHERE name = STRINGTOUTF8('my-job').
CREATE TABLE IF NOT EXISTS exclusive_lock (
    name             VARBINARY(800) NOT NULL,
    job              VARBINARY(800) NOT NULL,

    token            BIGINT DEFAULT 0 NOT NULL,
    owner            VARCHAR(64),
    node             VARCHAR(400),
    started_at       BIGINT DEFAULT 0 NOT NULL,
    locked_until     BIGINT DEFAULT 0 NOT NULL,
    not_before       BIGINT DEFAULT 0 NOT NULL,
    finished_at      BIGINT,
    outcome          VARCHAR(16),
    succeeded_at     BIGINT,

    tick             BIGINT,
    tick_token       BIGINT,
    tick_node        VARCHAR(400),
    tick_started_at  BIGINT,
    tick_finished_at BIGINT,
    attempt          INTEGER DEFAULT 0 NOT NULL,

    paused           SMALLINT DEFAULT 0 NOT NULL,
    stop_requested   SMALLINT DEFAULT 0 NOT NULL,
    catch_up_after   BIGINT,

    state            VARBINARY(32000),
    progress         VARBINARY(100),

    PRIMARY KEY (name)
);

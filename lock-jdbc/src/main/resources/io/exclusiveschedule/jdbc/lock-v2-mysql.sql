-- Exclusive Schedule: the lock table for MySQL and MariaDB, format 2. Times are epoch milliseconds on the database clock.
-- The binary collation keeps names exact.
CREATE TABLE IF NOT EXISTS exclusive_lock (
    name             VARCHAR(200) NOT NULL,
    job              VARCHAR(200) NOT NULL,

    token            BIGINT DEFAULT 0 NOT NULL,
    owner            VARCHAR(64),
    node             VARCHAR(200),
    started_at       BIGINT DEFAULT 0 NOT NULL,
    locked_until     BIGINT DEFAULT 0 NOT NULL,
    not_before       BIGINT DEFAULT 0 NOT NULL,
    finished_at      BIGINT,
    outcome          VARCHAR(16),
    succeeded_at     BIGINT,

    tick             BIGINT,
    tick_token       BIGINT,
    tick_node        VARCHAR(200),
    tick_started_at  BIGINT,
    tick_finished_at BIGINT,
    attempt          INTEGER DEFAULT 0 NOT NULL,

    paused           SMALLINT DEFAULT 0 NOT NULL,
    stop_requested   SMALLINT DEFAULT 0 NOT NULL,
    catch_up_after   BIGINT,

    state            VARBINARY(32000),
    progress         VARBINARY(100),

    PRIMARY KEY (name)
) ENGINE = InnoDB DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;

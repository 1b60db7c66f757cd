-- Exclusive Schedule: the lock table for PostgreSQL, format 2. Times are epoch milliseconds on the database clock.
-- The fill factor leaves room to renew every row of a page in place.
CREATE TABLE IF NOT EXISTS exclusive_lock (
    name             TEXT COLLATE "C" NOT NULL,
    job              TEXT COLLATE "C" NOT NULL,

    token            BIGINT DEFAULT 0 NOT NULL,
    owner            TEXT,
    node             TEXT,
    started_at       BIGINT DEFAULT 0 NOT NULL,
    locked_until     BIGINT DEFAULT 0 NOT NULL,
    not_before       BIGINT DEFAULT 0 NOT NULL,
    finished_at      BIGINT,
    outcome          TEXT,
    succeeded_at     BIGINT,

    tick             BIGINT,
    tick_token       BIGINT,
    tick_node        TEXT,
    tick_started_at  BIGINT,
    tick_finished_at BIGINT,
    attempt          INTEGER DEFAULT 0 NOT NULL,

    paused           SMALLINT DEFAULT 0 NOT NULL,
    stop_requested   SMALLINT DEFAULT 0 NOT NULL,
    catch_up_after   BIGINT,

    state            TEXT,
    progress         TEXT,

    PRIMARY KEY (name)
) WITH (fillfactor = 50);

-- Exclusive Schedule: the fence table for PostgreSQL, format 2. It belongs in the database that fenced jobs write to.
CREATE TABLE IF NOT EXISTS exclusive_fence (
    name       TEXT COLLATE "C" NOT NULL,
    token      BIGINT DEFAULT 0 NOT NULL,
    tick       BIGINT,
    window_end BIGINT,
    checkpoint TEXT,
    PRIMARY KEY (name)
);

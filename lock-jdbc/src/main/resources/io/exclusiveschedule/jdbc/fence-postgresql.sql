-- Exclusive Schedule: the fence table for PostgreSQL. It belongs in the database that fenced jobs write to.
CREATE TABLE IF NOT EXISTS exclusive_fence (
    name  TEXT COLLATE "C" NOT NULL,
    token BIGINT DEFAULT 0 NOT NULL,
    PRIMARY KEY (name)
);

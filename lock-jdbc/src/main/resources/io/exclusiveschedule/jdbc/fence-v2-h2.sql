-- Exclusive Schedule: the fence table for H2, format 2. It belongs in the database that fenced jobs write to.
CREATE TABLE IF NOT EXISTS exclusive_fence (
    name       VARBINARY(800) NOT NULL,
    token      BIGINT DEFAULT 0 NOT NULL,
    tick       BIGINT,
    window_end BIGINT,
    checkpoint VARCHAR(4000),
    PRIMARY KEY (name)
);

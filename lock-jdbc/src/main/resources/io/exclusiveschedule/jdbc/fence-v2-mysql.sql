-- Exclusive Schedule: the fence table for MySQL and MariaDB, format 2. It belongs in the database that fenced jobs write to.
CREATE TABLE IF NOT EXISTS exclusive_fence (
    name       VARCHAR(200) NOT NULL,
    token      BIGINT DEFAULT 0 NOT NULL,
    tick       BIGINT,
    window_end BIGINT,
    checkpoint VARCHAR(4000),
    PRIMARY KEY (name)
) ENGINE = InnoDB DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;

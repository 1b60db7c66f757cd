-- Exclusive Schedule: the fence table for MySQL and MariaDB. It belongs in the database that fenced jobs write to.
CREATE TABLE IF NOT EXISTS exclusive_fence (
    name  VARCHAR(200) NOT NULL,
    token BIGINT DEFAULT 0 NOT NULL,
    PRIMARY KEY (name)
) ENGINE = InnoDB DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin ROW_FORMAT = DYNAMIC;

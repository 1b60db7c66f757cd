-- Exclusive Schedule: upgrades the fence table for MySQL and MariaDB to format 2.
-- It only adds columns, so nodes of the earlier release go on working.
ALTER TABLE exclusive_fence ADD (
    tick BIGINT,
    window_end BIGINT,
    checkpoint VARCHAR(4000)
);

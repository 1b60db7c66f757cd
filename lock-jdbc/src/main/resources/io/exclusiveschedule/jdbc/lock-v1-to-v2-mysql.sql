-- Exclusive Schedule: upgrades the lock table for MySQL and MariaDB to format 2.
-- It only adds columns, so nodes of the earlier release go on working.
ALTER TABLE exclusive_lock ADD (
    state VARBINARY(32000),
    progress VARBINARY(100)
);

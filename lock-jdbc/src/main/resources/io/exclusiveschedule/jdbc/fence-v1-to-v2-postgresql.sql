-- Exclusive Schedule: upgrades the fence table for PostgreSQL to format 2.
-- It only adds columns, so nodes of the earlier release go on working.
ALTER TABLE exclusive_fence
    ADD COLUMN IF NOT EXISTS tick BIGINT,
    ADD COLUMN IF NOT EXISTS window_end BIGINT,
    ADD COLUMN IF NOT EXISTS checkpoint TEXT;

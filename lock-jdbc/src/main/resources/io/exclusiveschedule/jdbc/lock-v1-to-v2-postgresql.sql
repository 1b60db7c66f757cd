-- Exclusive Schedule: upgrades the lock table for PostgreSQL to format 2.
-- It only adds columns, so nodes of the earlier release go on working.
ALTER TABLE exclusive_lock
    ADD COLUMN IF NOT EXISTS state TEXT,
    ADD COLUMN IF NOT EXISTS progress TEXT;

databaseChangeLog:
  - changeSet:
      id: exclusive-schedule
      author: application
      changes:
        - sqlFile:
            path: io/exclusiveschedule/jdbc/lock-v2-postgresql.sql
        - sqlFile:
            path: io/exclusiveschedule/jdbc/fence-v2-postgresql.sql

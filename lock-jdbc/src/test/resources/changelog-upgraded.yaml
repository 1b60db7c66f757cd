databaseChangeLog:
  - changeSet:
      id: exclusive-schedule
      author: application
      changes:
        - sqlFile:
            path: io/exclusiveschedule/jdbc/lock-postgresql.sql
        - sqlFile:
            path: io/exclusiveschedule/jdbc/fence-postgresql.sql
  - changeSet:
      id: exclusive-schedule-v2
      author: application
      changes:
        - sqlFile:
            path: io/exclusiveschedule/jdbc/lock-v1-to-v2-postgresql.sql
        - sqlFile:
            path: io/exclusiveschedule/jdbc/fence-v1-to-v2-postgresql.sql

-- Times are in milliseconds since 1970.
CREATE TABLE tenant (
    id          BIGINT PRIMARY KEY,
    monthly_fee INTEGER NOT NULL,
    card        VARCHAR(40)
);

CREATE TABLE invoice (
    tenant BIGINT NOT NULL,
    tick   BIGINT NOT NULL,
    amount INTEGER NOT NULL,
    sent   BOOLEAN DEFAULT FALSE NOT NULL
);

CREATE TABLE payment (
    paid_at BIGINT NOT NULL,
    amount  INTEGER NOT NULL
);

CREATE TABLE exported_payment (
    paid_at BIGINT NOT NULL,
    amount  INTEGER NOT NULL
);

CREATE TABLE report_schedule (
    name VARCHAR(100) PRIMARY KEY,
    cron VARCHAR(100) NOT NULL
);

CREATE TABLE report (
    name    VARCHAR(100) NOT NULL,
    tick    BIGINT NOT NULL,
    revenue BIGINT NOT NULL
);

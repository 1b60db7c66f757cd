-- The producer's side.
CREATE TABLE IF NOT EXISTS orders (
    id   UUID PRIMARY KEY,
    item VARCHAR(200) NOT NULL
);

CREATE TABLE IF NOT EXISTS outbox (
    seq        BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id         UUID NOT NULL UNIQUE,
    order_id   UUID NOT NULL,
    created_at TIMESTAMP WITH TIME ZONE DEFAULT CURRENT_TIMESTAMP NOT NULL
);

-- The consumer's side, which would be another service's database.
CREATE TABLE IF NOT EXISTS seen_event (
    id UUID PRIMARY KEY
);

CREATE TABLE IF NOT EXISTS shipment (
    order_id UUID NOT NULL
);

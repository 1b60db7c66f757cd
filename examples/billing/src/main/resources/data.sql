-- Tenant 13 has no card, so its bill keeps failing.
INSERT INTO tenant (id, monthly_fee, card)
VALUES (11, 3000, 'card-11'), (12, 3000, 'card-12'), (13, 3000, NULL), (14, 3000, 'card-14'), (15, 3000, 'card-15');

INSERT INTO report_schedule (name, cron) VALUES ('revenue', '0 0 6 * * *');

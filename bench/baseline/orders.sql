-- Writes {rows} orders of twelve columns under UUIDs. The target is shuffled, and one amount in 1,000 is changed.
CREATE MACRO pick(n, salt, choices) AS (hash(n * 16 + salt) % choices)::INTEGER;
CREATE TABLE orders AS SELECT
    n, md5('order ' || n)::UUID::VARCHAR AS id, pick(n, 0, 200000)::BIGINT AS buyer,
    'buyer' || pick(n, 0, 200000) || '@example.org' AS email, ['open', 'paid', 'sent', 'refunded'][1 + pick(n, 1, 4)] AS state,
    (pick(n, 2, 99999) * 0.01)::DECIMAL(10, 2) AS amount, 1 + pick(n, 3, 12) AS items,
    ['SE', 'PL', 'CA', 'KR', 'MX'][1 + pick(n, 4, 5)] AS country,
    make_timestamp(1767225600000000 + n * 41000) AS placed, DATE '2026-03-01' + pick(n, 5, 45) AS due,
    pick(n, 6, 8) = 0 AS gift, CASE WHEN pick(n, 7, 4) = 0 THEN pick(n, 8, 50) / 100 END AS rebate,
    'Gate ' || pick(n, 9, 400) || ', second floor, ask for Åsa' AS note
FROM range({rows}) AS numbers(n);
COPY (SELECT * EXCLUDE (n) FROM orders) TO 'source.{extension}' (FORMAT {format});
COPY (SELECT * EXCLUDE (n) REPLACE (CASE WHEN n % 1000 = 0 THEN amount + 5 ELSE amount END::DECIMAL(10, 2) AS amount)
      FROM orders ORDER BY md5(id)) TO 'target.{extension}' (FORMAT {format})

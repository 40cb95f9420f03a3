-- The checks of orders.yaml, as someone who knows the types and trusts the files would write them. DuckDB and Spark both
-- run this. The last query gives the number of rows that differ.
SELECT count(*) FROM (SELECT id FROM source GROUP BY id HAVING count(*) > 1);
SELECT count_if(id IS NULL OR buyer IS NULL OR coalesce(trim(email), '') = '' OR placed IS NULL),
       count_if(regexp_extract(email, '^[^@]+@[^@]+$', 0) = '' OR state NOT IN ('open', 'paid', 'sent', 'refunded')
                OR amount < 0 OR items < 1 OR items > 50),
       min(amount), max(amount), sum(amount), stddev(amount), kurtosis(amount), {quantiles},
       min(length(country)), max(length(country))
FROM source;
SELECT count(*) OVER (), amount, count(*) AS n FROM source GROUP BY amount ORDER BY n DESC LIMIT 5;
SELECT count(*) OVER (), country, count(*) AS n FROM source GROUP BY country ORDER BY n DESC LIMIT 5;
SELECT count_if(NOT (a.buyer IS NOT DISTINCT FROM b.buyer AND a.email IS NOT DISTINCT FROM b.email
    AND a.state IS NOT DISTINCT FROM b.state AND a.amount IS NOT DISTINCT FROM b.amount
    AND a.items IS NOT DISTINCT FROM b.items AND a.country IS NOT DISTINCT FROM b.country
    AND a.placed IS NOT DISTINCT FROM b.placed AND a.due IS NOT DISTINCT FROM b.due AND a.gift IS NOT DISTINCT FROM b.gift
    AND a.rebate IS NOT DISTINCT FROM b.rebate AND a.note IS NOT DISTINCT FROM b.note))
FROM source a FULL JOIN target b ON a.id = b.id

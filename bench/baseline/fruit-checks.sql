-- The five measures over fruit records, as Spark SQL. The last query gives the number of rows that differ.
SELECT count(*) FROM (SELECT id FROM source GROUP BY id HAVING count(*) > 1);
SELECT count_if(coalesce(trim(name), '') = '' OR coalesce(trim(color), '') = ''), min(id), max(id), sum(id), stddev(id),
       kurtosis(id), percentile_approx(id, array(0.5, 0.95, 0.99)), min(length(name)), max(length(name))
FROM source;
SELECT id, count(*) AS n FROM source GROUP BY id ORDER BY n DESC LIMIT 5;
SELECT count(*) OVER (), name, count(*) AS n FROM source GROUP BY name ORDER BY n DESC LIMIT 5;
SELECT count_if(NOT (a.name <=> b.name AND a.color <=> b.color AND a.time <=> b.time))
FROM source a FULL JOIN target b ON a.id = b.id

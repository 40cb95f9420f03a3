package dq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dq.Tasks;
import dq.connector.jdbc.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Sets real tables against the topics that Debezium fills, under each usual setting of the connector. */
@Tag("servers")
@Timeout(600)
class DebeziumTest extends OnKafka {
    private static final String BARE = KafkaConnect.NO_SCHEMAS;
    private static final String FLAT =
            "transforms=flat\ntransforms.flat.type=io.debezium.transforms.ExtractNewRecordState\n";
    private static final String DELETES = "transforms.flat.delete.tombstone.handling.mode=";
    private static final String TRUNCATES = "skipped.operations=none\n";
    private static final String STRINGS =
            "decimal.handling.mode=string\ntime.precision.mode=isostring\ninterval.handling.mode=string\nbinary.handling.mode=hex\n";
    private static final String LOSSY =
            "decimal.handling.mode=double\ntime.precision.mode=connect\nhstore.handling.mode=map\n";

    /** A connector whose name starts with "flat" writes flattened events. */
    private static final Map<String, String> POSTGRESQL = Map.of(
            "plain",
            TRUNCATES,
            "bare",
            BARE,
            "strings",
            STRINGS,
            "barestrings",
            BARE + STRINGS,
            "lossy",
            LOSSY,
            "barelossy",
            BARE + LOSSY,
            "baremicros",
            BARE + "time.precision.mode=microseconds\nvalue.converter.decimal.format=NUMERIC\n",
            "flat",
            FLAT,
            "flatrewrite",
            FLAT + BARE + DELETES + "rewrite",
            "flatboth",
            FLAT + DELETES + "rewrite-with-tombstone");

    private static final String PARCELS = """
            create extension hstore;
            create table parcels (id bigint primary key, code uuid, fee numeric(10,2), ratio numeric, year numeric(4,0),
              paid money, kilos real, due date, packed timestamp, scanned timestamp(0), sent timestamptz, opens time,
              closes time(0), transit interval, flags bit(12), marks varbit, labels hstore, depot point, seal bytea,
              extras jsonb, country char(3), fees numeric(6,2)[], stops date[], manifest text, counts int[]);
            alter table parcels alter manifest set storage external, alter counts set storage external,
              alter seal set storage external, alter labels set storage external;
            create function add_parcels(first int, last int) returns void language sql as $$
              insert into parcels select n, md5(n::text)::uuid, n * 1.07, n / 3.0, 2000 + n % 30, (n * -1234.5)::money,
                n * 89271.1, date '1960-01-01' + n % 999 * 30, timestamp '2026-02-01 07:00:00.654321' + n * interval '1 h',
                timestamp '2026-02-01' + n * interval '1 s', timestamptz '2026-02-01 07:00:00.5-03', time '07:15:00.123456',
                time '18:00' + n * interval '1 min', make_interval(n % 3 - 1, n % 5, 0, 9 - n % 20, 4, 0, n % 50 * 1.000007),
                n::bit(12), b'0011', hstore(array['to', 'note'], array['a "b"', null]), point(n, 0.1),
                decode(md5(n::text), 'hex'), jsonb_build_object('n', n, 'none', null), 'SE', array[1.5, null],
                array[date '2026-02-01'], 'short', array[n]
              from generate_series(first, last) n $$;
            select add_parcels(1, 200);
            update parcels set manifest = repeat('long ', 900), counts = array(select generate_series(1, 900)),
              seal = decode(repeat('ff00', 2000), 'hex'), labels = hstore('to', repeat('far ', 900)) where id = 7;
            insert into parcels (id, due, packed, sent, closes, kilos) values (-1, 'infinity', 'infinity', 'infinity', '24:00', 'NaN'),
              (-2, '-infinity', '-infinity', '-infinity', null, '-Infinity'), (-3, '9999-12-31', '0001-01-01', null, null, null);
            create publication dbz_publication for all tables""";

    private Shell.Ran compare(Database database, String table, String topic, String keys) throws IOException {
        String envelope = topic.startsWith("flat") ? "connect, latest-per-key: true" : "debezium";
        shell.environment.put("DB", database.address());
        return shell.file("dq.yaml", """
                        sources: {table: {from: '${DB}', table: %s}, topic: {from: 'kafka:%s', envelope: %s}}
                        measures: [{type: accuracy, source: table, target: topic, key: [id]%s}]
                        """.formatted(table, topic, envelope, keys))
                .dq("measure --format json --bad-records bad");
    }

    /** Waits until the topic has that many records, and then requires every row to match. */
    private void assertHealthy(Database database, String table, String topic, int records, int rows) throws Exception {
        Shell.eventually(() ->
                compare(database, table, topic, "").each("sources.topic.rows").equals(List.of("" + records)));
        assertThat(compare(database, table, topic, "").each("status m.matched"))
                .as("%s: %s", topic, badRecords("record.id columns"))
                .containsExactly("pass " + rows);
    }

    private List<String> badRecords(String paths) throws IOException {
        return shell.read("bad/accuracy.jsonl")
                .lines()
                .map(line -> Shell.pick(line, paths))
                .toList();
    }

    @Test
    void postgresPassesUnderEverySettingAndAHiddenChangeIsFound() throws Exception {
        Database database = Database.postgres().execute(PARCELS);
        String topic = "plain.public.parcels";
        create(topic, 3);
        try (KafkaConnect connect = new KafkaConnect(shell.folder, clients().servers(), database, POSTGRESQL)) {
            connect.awaitStreaming(POSTGRESQL.size());
            database.execute(
                    "update parcels set fee = 0 where id in (6, 7)",
                    "update parcels set id = 800 where id = 8",
                    "delete from parcels where id in (9, 10)",
                    "alter table parcels add column added text",
                    "select add_parcels(201, 400)");
            for (String prefix : POSTGRESQL.keySet()) {
                assertHealthy(database, "parcels", prefix + ".public.parcels", 406, 401);
            }
            assertThat(shell.dq("init " + database.address()
                                    + " --set table=parcels --target kafka:flatrewrite.public.parcels")
                            .out())
                    .contains(
                            "envelope: connect", "latest-per-key: true", "key: [id]", "settle: 30s\n    # allow-empty")
                    .contains("and so no topic\n  # Learns");

            database.execute("""
                    begin; alter publication dbz_publication set (publish = '');
                    update parcels set packed = packed + interval '1 microsecond' where id = 11;
                    delete from parcels where id = 12; select add_parcels(777, 777);
                    alter publication dbz_publication set (publish = 'insert, update, delete, truncate'); commit""");
            Shell.Ran busy = whileWriting(database, () -> compare(database, "parcels", topic, ", settle: 15s"));
            assertThat(badRecords("reason record.id"))
                    .as(busy.out())
                    .containsExactlyInAnyOrder("changed 11", "extra 12", "missing 777");

            database.execute("begin; truncate parcels; select add_parcels(1, 30); commit");
            Shell.eventually(() -> compare(database, "parcels", topic, "")
                    .each("status m.matched")
                    .equals(List.of("pass 30")));
        }
    }

    @Test
    void theExampleChecksEveryTableOfASchemaAgainstItsTopic() throws Exception {
        Database database = Database.postgres().execute("""
create table buyers (id int primary key, name text); insert into buyers values (1, 'Ann');
create table lines (shop int, n int, qty int, primary key (shop, n)); insert into lines values (1, 1, 5), (1, 2, 5);
create table unused (id int primary key); create publication dbz_publication for all tables""");
        Path example = Bash.CHECKOUT.resolve("examples/many-tables/topics.yaml");
        shell.environment.put("DATABASE", database.address());
        try (KafkaConnect connect =
                new KafkaConnect(shell.folder, clients().servers(), database, Map.of("shop", BARE))) {
            connect.awaitStreaming(1);
            Shell.eventually(() -> shell.dq("measure --config " + example).exit() == 0);
            database.execute(
                    "begin; alter publication dbz_publication set (publish = ''); update lines set qty = 0 where n = 2; commit");

            assertThat(shell.dq("measure --format json --config " + example).each("job status m.changed"))
                    .containsExactly(
                            "published.public.buyers pass 0",
                            "published.public.lines fail 1",
                            "published.public.unused pass 0");
            assertThat(Files.readAllLines(example)).hasSizeLessThan(15);
        }
    }

    private static Shell.Ran whileWriting(Database database, Callable<Shell.Ran> work) throws Exception {
        Future<Shell.Ran> run = Tasks.start("measure", work);
        for (int id = 1000; !run.isDone(); id++) {
            database.execute("""
                    select add_parcels(%1$s, %1$s); delete from parcels where id = %1$s - 20;
                    update parcels set fee = fee + 1 where id in (1, 20 + %1$s %% 9); select pg_sleep(0.1)""".formatted(id));
        }
        return run.get();
    }

    @Test
    void mariaDbPassesAndAHiddenChangeIsFound() throws Exception {
        Database database = Database.mariaDb().execute("""
                create table bins (id int primary key, open boolean, slots bigint unsigned, fee decimal(10,2), kilos float,
                  flags bit(10), due date, held time, seen datetime, counted datetime(6), sent timestamp(3) null, year year,
                  code char(4), seal varbinary(8), size enum('s', 'm'), tags set('x', 'y'), extras json, depot point)""", """
                insert into bins select seq, true, seq, seq * 1.07, 0.1, seq, '2026-02-01', '-100:30:00', '2026-02-01 07:00:00',
                  '2026-02-01 07:00:00.654321', '2026-02-01 07:00:00.5', 2026, 'ab', x'00ff41', 'm', 'x,y', '{"n": 1}', point(1, 2)
                from seq_1_to_20""");
        String suffix = database.url().replaceFirst(".*/", ".") + ".bins";
        Map<String, String> connectors = Map.of("my", "", "mybare", BARE, "flatmy", FLAT + BARE);
        try (KafkaConnect connect = new KafkaConnect(shell.folder, clients().servers(), database, connectors)) {
            connect.awaitStreaming(connectors.size());
            database.execute(
                    "delete from bins where id = 2",
                    "update bins set fee = 0 where id = 3",
                    "insert into bins (id) values (21)");
            for (String prefix : connectors.keySet()) {
                assertHealthy(database, "bins", prefix + suffix, 22, 20);
            }
            database.execute(
                    "set sql_log_bin = 0", "update bins set flags = 0 where id = 4", "delete from bins where id = 5");
            compare(database, "bins", "mybare" + suffix, ", settle: 1s");
            assertThat(badRecords("reason record.id columns")).containsExactly("changed 4 [\"flags\"]", "extra 5 -");
        }
    }

    @Test
    void aSignalHasTheLostRowsSentAgain() throws Exception {
        Database database = Database.postgres().execute("""
                create table "Items" (id int, code text, n int, primary key (id, code));
                create table signals (id varchar(42) primary key, type varchar(32), data varchar(2048));
                insert into "Items" values (0, 'a', 0);
                create publication dbz_publication for all tables""");
        String topic = "signalled.public.Items";
        create(topic, 1);
        try (KafkaConnect connect = new KafkaConnect(
                shell.folder,
                clients().servers(),
                database,
                Map.of("signalled", "signal.data.collection=public.signals\n"))) {
            connect.awaitStreaming(1);
            database.execute(
                    "alter publication dbz_publication set (publish = '')",
                    "insert into \"Items\" select n, 'it''s \\ \"', n from generate_series(1, 150) n; update \"Items\" set n = -1 where id = 0",
                    "alter publication dbz_publication set (publish = 'insert, update, delete')");
            Shell.eventually(() -> compare(database, "Items", topic, "")
                    .each("m.missing m.changed")
                    .equals(List.of("150 1")));
            Shell.Ran asked =
                    shell.dq("replay bad/accuracy.jsonl --signal signals --key id,code --to " + database.address());
            assertThat(asked.err()).contains("asking for a snapshot of 151 keys");
            Shell.eventually(() -> compare(database, "Items", topic, "")
                    .each("status m.matched")
                    .equals(List.of("pass 151")));
        }
    }
}

package dq.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import dq.Servers;
import dq.cli.Bash;
import dq.cli.ConnectorContract;
import dq.cli.FilePlaces;
import dq.cli.InShell;
import dq.cli.Installed;
import dq.cli.ServerProcess;
import dq.cli.Shell;
import dq.cli.TypeMatrix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.bson.BsonDocument;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class MongoIT extends InShell {
    private static final int PORT = Servers.freePort();
    private static final String SERVER = "mongodb://ann:s3cr%40t@127.0.0.1:" + PORT;
    private static ServerProcess server;
    private static MongoClient client;
    private static MongoDatabase shop;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new ServerProcess(
                folder,
                ServerProcess.installed(
                        "mongod", "--auth --dbpath . --bind_ip 127.0.0.1 --nounixsocket --port " + PORT),
                PORT);
        try (MongoClient first = MongoClients.create("mongodb://127.0.0.1:" + PORT)) {
            first.getDatabase("admin")
                    .runCommand(BsonDocument.parse("{createUser: 'ann', pwd: 's3cr@t', roles: ['root']}"));
        }
        client = MongoClients.create(SERVER + "/?uuidRepresentation=standard");
        shop = client.getDatabase("shop");
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    private static String address(String collection) {
        return SERVER + "/shop." + collection + "?authSource=admin";
    }

    @Test
    void everyTypeEqualsTheSameInEachFileFormat() throws Exception {
        Set<String> types = Set.of(
                "bigint", "decimal", "double", "boolean", "string", "numeral", "char", "binary", "timestamptz", "uuid");
        TypeMatrix.Place mongo = new TypeMatrix.Place(
                "mongo", true, column -> types.contains(column.type()), (table, columns, second) -> {
                    for (int row = 0; row < 2; row++) {
                        Document document = new Document("_id", row).append("id", row + 1);
                        for (TypeMatrix.Column column : columns) {
                            Object typed = column.typed(column.texts(second).get(row));
                            Object value = typed instanceof OffsetDateTime time
                                    ? time.toInstant()
                                    : typed instanceof ByteBuffer bytes ? Utils.toArray(bytes) : typed;
                            document.put(
                                    column.name(),
                                    switch (column.shape()) {
                                        case ALONE -> value;
                                        case LIST -> Arrays.asList(value, null);
                                        case STRUCT -> new Document("v", value);
                                    });
                        }
                        shop.getCollection(table).insertOne(document);
                    }
                    return "{from: '%s'}".formatted(address(table));
                });
        TypeMatrix.assertEveryPairAgrees(
                shell,
                Stream.concat(new FilePlaces(shell.folder).all().stream(), Stream.of(mongo))
                        .toList());
        ConnectorContract.assertHolds(shell, mongo);
    }

    @Test
    void aQueryIsAppliedByTheServerAndNoMessageHasThePassword() throws IOException {
        shop.getCollection("mixed")
                .insertMany(IntStream.range(0, 500)
                        .mapToObj(n -> new Document("n", n % 2 == 0 ? n : "x").append("re", Pattern.compile("a")))
                        .toList());
        shop.createCollection("empty");
        String rules =
                "{sources: {s: {from: '%s', query: '{n: {$gte: 100}}'}}, measures: [{type: duplication, columns: [_id, re], allow-empty: true}]}";
        assertThat(shell.file("dq.yaml", rules.formatted(address("mixed")))
                        .dq("measure --format json")
                        .each("status m.distinct"))
                .containsExactly("pass 200");
        assertThat(shell.file("dq.yaml", rules.formatted(address("empty")))
                        .dq("measure --format json")
                        .each("status m.total"))
                .containsExactly("pass 0");
        Map.of(
                        SERVER + "/shop.mixed",
                        "add ?authSource=admin",
                        SERVER + "/shop",
                        "DATABASE.COLLECTION",
                        "mongodb://ann:s3cr%40t@127.0.0.1:1/a.b?serverSelectionTimeoutMS=100",
                        "does not answer")
                .forEach((address, message) -> assertThat(
                                shell.dq("profile --verbose " + address).err())
                        .contains(message)
                        .doesNotContain("s3cr"));
    }

    @Test
    void aResultThatIsSentTwiceIsOneDocument() throws IOException {
        shell.file("s.csv", "$date,a.b\n1,\n")
                .file(
                        "dq.yaml",
                        "{name: j, sources: {s: s.csv}, measures: [{type: completeness}], sinks: ['%s']}"
                                .formatted(address("results")));
        shell.dq("measure --at 1970-01-01");
        assertThat(shell.dq("measure --at 1970-01-01").err()).isEmpty();
        assertThat(shop.getCollection("results")
                        .find(Filters.eq("measures.metrics.bad", 1))
                        .map(result -> result.get("_id")))
                .containsExactly("j-0");
    }

    @Test
    void anInstalledCopyWritesGriffinsDocument() throws Exception {
        shell.file("s.json", "{\"n\":1}\n{\"n\":null}\n")
                .file(
                        "env.json",
                        "{\"sinks\": [{\"name\": \"m\", \"type\": \"MONGO\", \"config\": {\"url\": \"%s\", \"database\": \"shop\", \"collection\": \"griffin\"}}]}"
                                .formatted(SERVER.replace("mongodb://", "")))
                .file("dq.json", """
                        {"name": "job", "process.type": "batch", "timestamp": 5, "sinks": ["m"],
                         "data.sources": [{"name": "src", "connector": {"type": "file", "config": {"format": "json", "paths": ["s.json"]}}}],
                         "evaluate.rule": {"rules": [{"dsl.type": "griffin-dsl", "dq.type": "completeness", "out.dataframe.name": "comp", "rule": "n"}]}}""");
        Shell.Ran ran = Bash.run(shell, Installed.dq(shell, "mongodb") + " measure --config dq.json --env env.json");
        assertThat(shop.getCollection("griffin")
                        .find()
                        .map(document -> Shell.pick(document.toJson(), "metricName timestamp value.value.incomplete")))
                .as(ran.err())
                .containsExactly("job 5 1");
    }
}

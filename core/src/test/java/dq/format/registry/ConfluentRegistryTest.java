package dq.format.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dq.Certificates;
import dq.RunException;
import dq.Servers;
import dq.Tasks;
import dq.UsageException;
import dq.http.HttpCredentials;
import dq.spi.ValueDecoder;
import dq.value.MalformedRecordException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.apache.kafka.common.errors.RetriableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes and the answers follow the source of Confluent's registry. */
class ConfluentRegistryTest extends WithRegistry {
    private static final String VALUE = "/schemas/ids/1?subject=orders-value";
    private static final String INT = schema(avro("r", "n", "'int'"), "");
    private static final String GUID = "00112233445566778899aabbccddeeff";
    private static final String BY_GUID = "/schemas/guids/00112233-4455-6677-8899-aabbccddeeff";

    private ValueDecoder framed(String format, String keys) {
        return decoder("format: %s, registry: {url: '%s', %s}".formatted(format, url(), keys));
    }

    private SchemaCache cache(InstantSource clock) {
        RegistryClient client =
                new RegistryClient(URI.create(url()), HttpCredentials.of(null, null), Map.of(), Duration.ZERO);
        return new SchemaCache(new ConfluentApi(client, "orders"), clock);
    }

    @Test
    void anUnknownIdIsAskedForAgainAfterASecond() throws Exception {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        SchemaCache cache = cache(now::get);
        RegistryApi.SchemaId id = new RegistryApi.SchemaId("value", "ids", "1");
        assertThatThrownBy(() -> cache.get(id)).hasMessage("the registry has no schema with the id 1");
        answers.put(VALUE, INT);
        assertThatThrownBy(() -> cache.get(id)).isInstanceOf(MalformedRecordException.class);
        now.set(Instant.ofEpochSecond(1));
        assertThat(cache.get(id)).isSameAs(cache.get(id));
        assertThat(asked).containsExactly(VALUE, VALUE);
    }

    @Test
    void onlyAnOutageIsRetriable() {
        SchemaCache cache = cache(InstantSource.system());
        RegistryApi.SchemaId id = new RegistryApi.SchemaId("value", "ids", "1");
        otherBody = "<html>";
        for (int status : List.of(401, 403, 404)) {
            otherStatus = status;
            assertThatThrownBy(() -> cache.get(id))
                    .isInstanceOf(RunException.class)
                    .hasMessageContaining("status " + status)
                    .hasNoCause();
        }
        otherStatus = 503;
        assertThatThrownBy(() -> cache.get(id))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("status 503")
                .hasCauseInstanceOf(RetriableException.class);
        server.stop(0);
        assertThatThrownBy(() -> cache.get(id))
                .isInstanceOf(RunException.class)
                .hasCauseInstanceOf(RetriableException.class);
    }

    @Test
    void aShortOutageIsWaitedOut() throws Exception {
        otherStatus = 503;
        ValueDecoder decoder = framed("avro", "");
        Future<String> value = Tasks.start("decode", () -> value(decoder, "0000000001 0e"));
        Servers.eventually(() -> asked.size() > 1);
        answers.put(VALUE, INT);
        assertThat(value.get()).isEqualTo("{n:7}");
    }

    @Test
    void referencesAreLookedUpInTheirParentsContextEvenIfDeleted() {
        answers.put(
                VALUE,
                schema(
                        avro("r", "n", "'a'"),
                        "'subject':':.eu:orders-value','references':[{'name':'a','subject':'a/x y','version':2}]"));
        answers.put(
                "/subjects/%3A.eu%3Aa%2Fx%20y/versions/2?deleted=true",
                schema(avro("a", "m", "'b'"), "'references':[{'name':'b','subject':':.us:b','version':1}]"));
        answers.put("/subjects/%3A.us%3Ab/versions/1?deleted=true", schema(avro("b", "k", "'int'"), ""));
        assertThat(value(framed("avro", ""), "0000000001 0e")).isEqualTo("{n:{m:{k:7}}}");
    }

    @Test
    void aHeaderMayHoldTheId() {
        answers.putAll(Map.of(VALUE, INT, BY_GUID, INT));
        ValueDecoder decoder = framed("avro", "");
        assertThat(value(decoder, "00", "__value_schema_id=01" + GUID)).isEqualTo("{n:0}");
        assertThat(value(decoder, "0e", "__value_schema_id=0000000001")).isEqualTo("{n:7}");
        assertThat(value(decoder, "01" + GUID + "0e")).isEqualTo("{n:7}");
        assertThat(key(decoder, "0e", "__key_schema_id=01" + GUID)).isEqualTo("{n:7}");
        assertThat(value(decoder, "0e", "__key_schema_id=01" + GUID)).startsWith("malformed: not framed");
        assertThat(value(decoder, "0e", "__value_schema_id=0100"))
                .isEqualTo("malformed: its header __value_schema_id holds no schema id");
    }

    @Test
    void aRegistryWithoutGuidsDoesNotEndTheRun() {
        otherBody = "{\"error_code\":404,\"message\":\"HTTP 404 Not Found\"}";
        ValueDecoder decoder = framed("avro", "");
        assertThat(value(decoder, "01" + GUID)).startsWith("malformed: the registry has no schema");
        assertThat(key(decoder, "01" + GUID)).isEqualTo("01" + GUID);
        assertThat(key(decoder, "0e", "__key_schema_id=01" + GUID)).startsWith("malformed: the registry has no schema");
    }

    @Test
    void aBytesSchemaHasNoLength() {
        answers.put(VALUE, schema("'bytes'", ""));
        assertThat(value(framed("avro", ""), "0000000001" + hex("abc"))).isEqualTo("abc");
    }

    @Test
    void apicuriosFramingGetsAHint() {
        ValueDecoder decoder = framed("avro", "");
        assertThat(List.of(
                        value(decoder, "000000000000000001 0e"),
                        value(decoder, "0e", "apicurio.value.globalId=0000000000000001")))
                .allSatisfy(cause -> assertThat(cause).startsWith("malformed: ").contains("/apis/registry/v2"));
    }

    @Test
    void aFramedKeyIsTheSameUnderAnySchema() {
        answers.put("/schemas/ids/1?subject=orders-key", INT);
        answers.put("/schemas/ids/2?subject=orders-key", schema(avro("r", "n", "['null','long']"), ""));
        ValueDecoder decoder = framed("json", "");
        assertThat(key(decoder, hex("plain"))).isEqualTo(hex("plain"));
        assertThat(key(decoder, "0000000001 0e"))
                .isEqualTo(key(decoder, "0000000002 020e"))
                .isEqualTo("{n:7}");
        assertThat(key(decoder, "0000000003 0e"))
                .startsWith("malformed: the registry has no schema")
                .endsWith("keys: false");
        assertThat(key(framed("json", "keys: false"), "00000000010e")).isEqualTo("00000000010e");
        assertThat(key(framed("json", "keys: true"), hex("plain"))).startsWith("malformed: not framed");
    }

    @Test
    void keysThatAreBinaryNumbersStayAsTheyAre() {
        answers.put("/schemas/ids/1?subject=orders-key", INT);
        ValueDecoder decoder = framed("avro", "");
        for (String number : List.of("0000000000000007", "0000000001808001", "0000018bcfe56800")) {
            assertThat(key(decoder, number)).isEqualTo(number);
        }
        assertThat(asked).hasSize(1);
    }

    @Test
    void protobufFollowsItsMessageIndexesAndReferences() {
        String schema = schema(
                """
                syntax = 'proto3';
                import 'place.proto';
                import 'confluent/meta.proto';
                enum Kind { NONE = 0; }
                message First { Place place = 1 [(confluent.field_meta) = {params: [{key: 'a', value: 'b'}]}]; }
                message Second {
                  map<string, int32> counts = 1;
                  repeated SpelledEntry spelled = 2;
                  enum Other { NO = 0; }
                  message Inner { int32 n = 1; }
                  message SpelledEntry { option map_entry = true; string key = 1; int32 value = 2; }
                }""", "'schemaType':'PROTOBUF','references':[{'name':'place.proto','subject':'place','version':1}]");
        answers.putAll(Map.of(VALUE, schema, BY_GUID, schema));
        answers.put(
                "/subjects/place/versions/1?deleted=true",
                schema("syntax = 'proto3'; message Place { string city = 1; }", ""));
        ValueDecoder decoder = framed("protobuf", "");
        assertThat(value(decoder, "0000000001 00 0a030a0161")).isEqualTo("{place:{city:a}}");
        assertThat(value(decoder, "0000000001 0202 12050a01611001")).isEqualTo("{counts:{},spelled:{a:1}}");
        assertThat(value(decoder, "0000000001 040200 0807")).isEqualTo("{n:7}");
        assertThat(value(decoder, "0807", "__value_schema_id=01" + GUID + "040200"))
                .isEqualTo("{n:7}");
        for (String indexes : List.of("", "0204", "01", "0402", "ffffffffff")) {
            assertThat(value(decoder, "0000000001" + indexes))
                    .isEqualTo("malformed: it names no message type of schema 1");
        }
        assertThat(value(framed("avro", ""), "0000000001 00"))
                .isEqualTo("malformed: its schema's type is PROTOBUF, and the source's format is avro");
    }

    @Test
    void connectsTypesAreDecodedUnderAJsonSchema() {
        answers.put(VALUE, schema("""
                {'type':'object','properties':{'after':{'oneOf':[{'type':'null'},{'$ref':'#/definitions/row'}]}},
                 'definitions':{'row':{'type':'object','title':'shop.Value','properties':{
                   'day':{'oneOf':[{'type':'null'},{'type':'integer','title':'io.debezium.time.Date','connect.type':'int32'}]},
                   'times':{'type':'array','items':{'type':'integer','title':'org.apache.kafka.connect.data.Timestamp'}},
                   'prices':{'type':'object','connect.type':'map','additionalProperties':{'type':'number',
                     'title':'org.apache.kafka.connect.data.Decimal','connect.type':'bytes','connect.parameters':{'scale':'2'}}},
                   'rate':{'type':'object','title':'io.debezium.data.VariableScaleDecimal','properties':{
                     'scale':{'type':'integer'},'value':{'type':'string','connect.type':'bytes'}}},
                   'n':{'type':'integer','title':'date'}}}}}""", "'schemaType':'JSON'"));
        ValueDecoder decoder = framed("json", "");
        assertThat(value(decoder, "0000000001" + hex("""
                {"after":{"day":1,"times":[1500],"prices":{"a":"/2o=","b":12345678901234567890.10},
                 "rate":{"scale":1,"value":"AJY="},"n":1,"new":true}}""")))
                .isEqualTo(
                        "{after:{day:1970-01-02,times:[1970-01-01T00:00:01.5Z],prices:{a:-1.50,b:12345678901234567890.10},rate:15.0,n:1,new:true}}");
        assertThat(value(decoder, "0000000001" + hex("{} x"))).startsWith("malformed: not JSON");
    }

    @Test
    void aSchemaThatCannotBeParsedIsNotTheRecordsFault() {
        answers.put(VALUE, schema("message {", "'schemaType':'PROTOBUF'"));
        assertThatThrownBy(() -> value(framed("protobuf", ""), "0000000001 00"))
                .isInstanceOf(RunException.class)
                .hasMessageStartingWith("Cannot read the registry's schema 1 as PROTOBUF: ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api-key: 'id:hunter2'        | Basic aWQ6aHVudGVyMg==
            user: id, password: hunter2  | Basic aWQ6aHVudGVyMg==
            bearer-token: hunter2        | Bearer hunter2
            """)
    void credentialsAreSentAndNeverShown(String keys, String authorization) {
        otherStatus = 401;
        otherBody = "{\"message\":\"hunter2 of " + authorization + " is wrong\"}";
        assertThatThrownBy(() -> value(
                        framed("avro", keys + ", logical-cluster: lsrc-1, identity-pool-id: pool-2"), "0000000001"))
                .hasMessageContaining("status 401")
                .hasMessageNotContainingAny("hunter2", "aWQ6");
        assertThat(Stream.of("Authorization", "target-sr-cluster", "Confluent-Identity-Pool-Id")
                        .map(lastHeaders::getFirst))
                .containsExactly(authorization, "lsrc-1", "pool-2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bearer-token: "hunter2\\nX: y"       | bearer-token must be one word
            bearer-token: hunter2, api-key: a   | give only one of
            keystore-file: a.p12                | needs an https address
            use-id: content                     | goes with Apicurio's own API
            """)
    void wrongKeysAreRefused(String keys, String message) {
        assertThatThrownBy(() -> framed("avro", keys))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aClientCertificateIsPresented() throws Exception {
        server.stop(0);
        HttpsServer secure = HttpsServer.create(LOOPBACK, 0);
        SSLContext context = Certificates.context(
                Certificates.create(work.folder(), "server"), Certificates.create(work.folder(), "client"));
        secure.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters needing = context.getDefaultSSLParameters();
                needing.setNeedClientAuth(true);
                parameters.setSSLParameters(needing);
            }
        });
        serve(secure);
        answers.put(VALUE, INT);
        String keys = "format: avro, registry: {url: '" + url().replace("http", "https")
                + "', ca-file: server.pem, keystore-file: %s, keystore-password: %s}";
        assertThat(value(decoder(keys.formatted("client.p12", Certificates.PASSWORD)), "0000000001 0e"))
                .isEqualTo("{n:7}");
        assertThatThrownBy(() -> value(decoder(keys.formatted("client.p12", "wrong")), "0000000001 0e"))
                .hasMessageEndingWith("client.p12 is no PKCS #12 or JKS file that keystore-password opens");
        assertThatThrownBy(() -> value(decoder(keys.formatted("absent.p12", "any")), "0000000001 0e"))
                .hasMessageEndingWith("absent.p12: no such file or folder");
    }
}

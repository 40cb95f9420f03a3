package dq.format.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dq.RunException;
import dq.spi.ValueDecoder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The records and the answers have the layout that the serializers and the server of Apicurio 2.3.1 gave. */
class ApicurioRegistryTest extends WithRegistry {
    private ValueDecoder framed(String format, int version, String keys) {
        return decoder(
                "format: %s, registry: {url: '%s/apis/registry/v%s', %s}".formatted(format, url(), version, keys));
    }

    private void store(int version, String path, String schema, String references) {
        answers.put("/apis/registry/v" + version + path, schema);
        answers.put("/apis/registry/v" + version + path + "/references", references);
    }

    @Test
    void globalAndContentIdsAreNeverTakenForEachOther() {
        for (int version : List.of(2, 3)) {
            store(version, "/ids/globalIds/7", avro("r", "global", "'int'"), "[]");
            store(version, "/ids/contentIds/7", avro("r", "content", "'int'"), "[]");
        }
        ValueDecoder decoder = framed("avro", 2, "");
        assertThat(value(decoder, "000000000000000007 0e")).isEqualTo("{global:7}");
        assertThat(value(decoder, "0000000007 0e")).isEqualTo("{global:7}");
        assertThat(value(decoder, "0e", "apicurio.value.globalId=0000000000000007"))
                .isEqualTo("{global:7}");
        assertThat(value(decoder, "0e", "apicurio.value.contentId=0000000000000007"))
                .isEqualTo("{content:7}");
        assertThat(key(decoder, "0e", "apicurio.key.globalId=0000000000000007")).isEqualTo("{global:7}");
        assertThat(value(framed("avro", 2, "use-id: content"), "000000000000000007 0e"))
                .isEqualTo("{content:7}");
        assertThat(value(framed("avro", 3, ""), "0000000007 0e")).isEqualTo("{content:7}");
        assertThat(value(framed("avro", 3, "use-id: global"), "0000000007 0e")).isEqualTo("{global:7}");
    }

    @ParameterizedTest
    @CsvSource({"2, ''", "3, /content"})
    void referencesAreFollowed(int version, String contentRoute) {
        store(
                version,
                "/ids/globalIds/7",
                avro("r", "n", "'In'"),
                "[{\"artifactId\":\"In\",\"version\":\"1\",\"name\":\"In\"}]");
        String path = "/apis/registry/v" + version + "/groups/default/artifacts/In/versions/1";
        answers.putAll(Map.of(path + contentRoute, avro("In", "x", "'int'"), path + "/references", "[]"));
        assertThat(value(framed("avro", version, "use-id: global"), "000000000000000007 0e"))
                .isEqualTo("{n:{x:7}}");
    }

    @Test
    void aProtobufMessageIsNamedInAHeaderOrBeforeItsFields() {
        store(
                2,
                "/ids/globalIds/8",
                "syntax = \"proto3\"; package p; message Key { int32 id = 1; } message Method { string name = 1; }",
                "[]");
        ValueDecoder decoder = framed("protobuf", 2, "");
        assertThat(value(decoder, "000000000000000008 080a064d6574686f64 0a0161"))
                .isEqualTo("{name:a}");
        String[] headers = {
            "apicurio.key.globalId=0000000000000008", "apicurio.protobuf.type.key=" + hex("Key"),
            "apicurio.value.globalId=0000000000000008", "apicurio.protobuf.type=" + hex("Method")
        };
        assertThat(key(decoder, "0807", headers)).isEqualTo("{id:7}");
        assertThat(value(decoder, "0a0161", headers)).isEqualTo("{name:a}");
    }

    @Test
    void anUnknownIdIsMalformedButAWrongAddressEndsTheRun() {
        otherBody = "{\"error_code\":404,\"name\":\"ArtifactNotFoundException\"}";
        assertThat(value(framed("avro", 2, ""), "000000000000000009 0e"))
                .isEqualTo("malformed: the registry has no schema with the id 9");
        otherBody = "{\"error_code\":404,\"name\":\"NotFoundException\"}";
        assertThatThrownBy(() -> value(framed("avro", 2, ""), "000000000000000009 0e"))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("status 404");
    }
}

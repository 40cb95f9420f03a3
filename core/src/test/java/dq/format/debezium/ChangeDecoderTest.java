package dq.format.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dq.Workspace;
import dq.engine.Projection;
import dq.value.Canonical;
import dq.value.JsonRowEncoder;
import dq.value.MalformedRecordException;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The encoded values are in the forms that Debezium 3.7 writes without schemas. */
class ChangeDecoderTest {
    private final Projection projection = new Projection();
    private final ChangeDecoder decoder = new ChangeDecoder(Envelope.DEBEZIUM, projection);

    private String decode(String after) throws MalformedRecordException {
        byte[] event = ("{\"op\":\"c\",\"after\":" + after + "}").getBytes(UTF_8);
        return new String(
                new JsonRowEncoder()
                        .object(decoder.decode(ConnectJson.read(event, 0)).row()),
                UTF_8);
    }

    /** The values come in order, and the expected text is that of the last. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            NUMBER | 2 | "BAE=" | "10.25"
            NUMBER | 2 | "10.25" | "10.25"
            NUMBER | 2 | ["AJY=",null] | [1.50,null]
            NUMBER | 0 | "2026" | "2026"
            NUMBER | 0 | "B+o=" "1234" | "-2658824"
            NUMBER | 2 | "1200" "3400" "none" | "none"
            NUMBER | 0 | {"scale":1,"value":"Cw=="} | "1.1"
            NUMBER | 2 | 12345678901234567890.12 | "12345678901234567890.12"
            NUMBER | 2 | "NAN" | "NaN"
            DATE | 0 | 20454 | "2026-01-01"
            DATE | 0 | "2026-01-01Z" | "2026-01-01"
            DATE | 0 | -2147472691 | "-infinity"
            TIMESTAMP | 6 | -1 | "1969-12-31T23:59:59.999999"
            TIMESTAMP | 6 | 1767261600120 -1 | "1969-12-31T23:59:59.999"
            TIMESTAMP | 3 | 253402214400000 | "9999-12-31T00:00:00"
            TIMESTAMP | 0 | 1767261600000000 | "2026-01-01T10:00:00"
            TIMESTAMP | 6 | 1767261600000000000 | "2026-01-01T10:00:00"
            TIMESTAMP | 6 | 9223372036854775807 | "infinity"
            TIMESTAMP | 6 | "-292275055-05-16T23:00:00Z" | "-infinity"
            TIME | 0 | 36000000 | "10:00:00"
            TIME | 6 | 36000000 | "00:00:36"
            TIME | 6 | 34201250 36000000 | "10:00:00"
            TIME | 3 | 36000000000000 | "10:00:00"
            BINARY | 0 | "QUI=" | "AB"
            BINARY | 0 | "4142" | "AB"
            BINARY | 0 | "Pz8_" | "???"
            BITS | 0 | "BQI=" | "1000000101"
            BINARY | 0 | "X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==" | "__debezium_unavailable_value"
            UNKNOWN | 0 | ["b68a35a7-17ad-35b3-af2a-ae46edb4545a"] | "__debezium_unavailable_value"
            """)
    void decodesAColumnByItsTypeAndItsEarlierValues(StoredType.Scalar type, int scale, String values, String expected)
            throws Exception {
        projection.expect(new StoredColumn("V", type, scale));
        String last = "";
        for (String value : values.split(" ", -1)) {
            last = decode("{\"v\":" + value + "}");
        }
        assertThat(last).isEqualTo("{\"v\":" + expected + "}");
    }

    @Test
    void aNumberIsComparedAsADoubleOnlyIfEveryValueCouldBeOne() throws Exception {
        Stream.of("rounded", "exact", "whole")
                .forEach(name -> projection.expect(new StoredColumn(name, StoredType.Scalar.NUMBER, 2)));
        decode("{\"rounded\":1.5,\"exact\":1.5,\"whole\":9007199254740993}");
        decode("{\"rounded\":1.2345678901234568E29,\"exact\":123456789012345678.25}");
        Map<String, StoredType> types = new HashMap<>();
        decoder.forEachStoredType(types::put);
        assertThat(types).isEqualTo(Map.of("rounded", StoredType.Scalar.DOUBLE));
    }

    @Test
    void hintsAtTheSelectedColumnsThatLookEncoded() throws Exception {
        Stream.of("amount", "placed", "day", "id", "code").forEach(projection::add);
        decode(
                "{\"amount\":\"BAE=\",\"placed\":1767254460123456,\"day\":20455,\"id\":20455,\"code\":\"abcd\",\"other\":\"BAE=\"}");
        assertThat(decoder.hint().orElseThrow())
                .endsWith("types: {amount: \"decimal(38,SCALE)\", placed: timestamp, day: date}");
    }

    @Test
    void decodesADocumentsExtendedJsonUnlessARuleReachesIntoIt() throws Exception {
        projection.add("old.$oid");
        String document = """
                {"_id":{"$oid":"5f1d"},"n":{"$numberLong":"9007199254740993"},"at":{"$date":1767261600120},\
                "in":[{"d":{"$numberDecimal":"1.10"},"t":{"$date":{"$numberLong":"-1"}}}],\
                "u":{"$binary":"AAAAAAAAAAAAAAAAAAAAAQ==","$type":"04"},"odd":{"$numberLong":"x"},"old":{"$oid":"5f1e"}}""";
        assertThat(decode(Workspace.JSON.writeValueAsString(document))).isEqualTo("""
                {"_id":"5f1d","n":9007199254740993,"at":"2026-01-01T10:00:00.12Z","in":[{"d":1.10,"t":"1969-12-31T23:59:59.999Z"}],\
                "u":"00000000-0000-0000-0000-000000000001","odd":{"$numberLong":"x"},"old":{"$oid":"5f1e"}}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INTERVAL | 1 day 02:00:03.5 | 93603500000 | 93603600000
            INTERVAL | -9 mons -8 days -16:59:27.978278 | P0Y-9M-8DT-16H-59M-27.978278S | P0Y-9M-8DT-16H59M27.978278S
            INTERVAL | -00:30:00 | -1800000000 | 1800000000
            MONEY | -$2,469.10 | -2469.1 | 2469.1
            MONEY | 1.234,50 € | 1234.5 | 1.2345
            BITS | 00101 | b'101' | 1010
            HSTORE | "b"=>NULL, "a"=>"x\\"y" | {"a":"x\\"y","b":null} | {"a":"x\\"y"}
            POINT | (1,2e+20) | {"x":1.0,"y":2.0E20,"srid":null} | {"x":2.0E20,"y":1.0}
            MILLISECONDS | 2026-01-01T10:00:00.120999 | 2026-01-01T10:00:00.12Z | 2026-01-01T10:00:00.121Z
            CLOCK_TIME | 24:00:00 | 00:00:00Z | 00:00:01Z
            """)
    void aTablesSpellingEqualsTheEvents(StoredType.Scalar type, String table, String same, String other) {
        assertThat(Canonical.of(table, type))
                .isEqualTo(Canonical.of(same, type))
                .isNotEqualTo(Canonical.of(other, type));
    }
}

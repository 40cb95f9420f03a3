package dq.format.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Api;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Method;
import com.google.protobuf.SourceContext;
import dq.UsageException;
import dq.format.WithValueDecoder;
import dq.spi.ValueDecoder;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The valid messages in hex were written by protoc 33.2, from the same schemas. */
class ProtobufFormatTest extends WithValueDecoder {
    private static final String PROTO3 = "syntax = \"proto3\"; ";

    private ValueDecoder orders() {
        work.file("proto/shop/common.proto", PROTO3 + """
                package shop.common;
                enum State { NEW = 0; PAID = 1; }
                message Place { string city = 1; }
                """);
        work.file("proto/shop/order.proto", PROTO3 + """
                package shop;
                import "shop/common.proto";
                import "validate/absent.proto";
                import "google/protobuf/timestamp.proto";
                import "google/protobuf/duration.proto";
                import "google/protobuf/wrappers.proto";
                import "google/protobuf/struct.proto";
                import "google/type/date.proto";
                import "google/type/timeofday.proto";
                import "confluent/type/decimal.proto";
                message Order {
                  int64 id = 1 [(validate.rules).int64 = {gt: 0}];
                  string note = 2;
                  optional int32 qty = 3;
                  uint64 big = 4;
                  fixed32 mid = 5;
                  sint32 low = 6;
                  float ratio = 7;
                  bytes blob = 8;
                  common.State state = 9;
                  .shop.common.Place place = 10;
                  repeated int32 sizes = 11;
                  map<int32, common.Place> stops = 12;
                  google.protobuf.Timestamp at = 13;
                  google.protobuf.Duration took = 14;
                  google.protobuf.Int32Value rank = 15;
                  google.protobuf.Struct extra = 16;
                  google.type.Date day = 17;
                  google.type.TimeOfDay opens = 18;
                  confluent.type.Decimal price = 19;
                  Order parent = 20;
                  oneof paid { string card = 21; int32 cash = 22; }
                }
                """);
        return decoder("format: protobuf, schema: proto/shop/order.proto, message: shop.Order");
    }

    @Test
    void aFieldWithoutPresenceHasItsDefaultAndAnyOtherIsNull() {
        assertThat(value(orders(), ""))
                .isEqualTo(
                        "{id:0,note:,qty:null,big:0,mid:0,low:0,ratio:0.0,blob:,state:NEW,place:null,sizes:[],stops:{},"
                                + "at:null,took:null,rank:null,extra:null,day:null,opens:null,price:null,parent:null,card:null,cash:null}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            08ffffffffffffffffff011800b00100               | {id:-1,note:,qty:0,
            08ffffffffffffffffff011800b00100               | card:null,cash:0}
            20ffffffffffffffffff012dffffffff30033dcdcccc3d | big:18446744073709551615,mid:4294967295,low:-2,ratio:0.1,
            4202ff61480152005a020102                       | blob:\\\\xFFa,state:PAID,place:{city:},sizes:[1,2],
            4807                                           | state:7,
            6207080212030a01626204080112006207080212030a0163 | stops:{1:{city:},2:{city:c}},
            6a1108ffffffffffffffffff011080cab5ee01         | at:1969-12-31T23:59:59.5Z,
            721608a6ffffffffffffffff0110809be588ffffffffff017a00 | took:-90.25,rank:0,
            6a0072020864                                   | at:1970-01-01T00:00:00Z,took:100,
            6a0b10ffffffffffffffffff01                     | at:{seconds:0,nanos:-1},
            8201210a070a0161120208000a160a01621211320f0a0911000000000000f83f0a022000 | extra:{a:null,b:[1.5,false]},
            8a010708ea0f1002181c92010208089a01060a02ff6a1802 | day:2026-02-28,opens:08:00:00,price:-1.50,
            8a01041002181d9a0100                           | day:{year:0,month:2,day:29},opens:null,price:0,
            a201020803                                     | parent:{id:3,
            0805f80701                                     | {id:5,
            """)
    void eachTypeBecomesAPlainValue(String hex, String expected) {
        assertThat(value(orders(), hex)).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12054c75       | the input ended unexpectedly
            1201ff         | invalid UTF-8
            0a0161         | the value of id is not of the field's type
            52020801       | the value of city is not of the field's type
            62030a0161     | an entry of stops is not of the map's type
            f80701         | none of its fields is in the schema
            08010c0802     | end-group tag
            0000000001000801 | give the registry key in place of schema
            """)
    void bytesThatAreNoSuchMessageAreMalformed(String hex, String cause) {
        assertThat(value(orders(), hex)).startsWith("malformed: ").contains(cause);
    }

    @Test
    void anyBytesAreARowOrMalformed() {
        ValueDecoder decoder = orders();
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            byte[] bytes = HexFormat.of().parseHex("8a010708ea0f1002181c92010208089a01060a02ff6a18026a0072020864");
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            assertThat(value(decoder, HexFormat.of().formatHex(bytes))).matches("(?s)\\{id:.*|malformed: not .+");
        }
    }

    @Test
    void proto2TracksPresenceAndRequiresItsRequiredFields() {
        work.file("a.proto", "\uFEFFmessage A { required int32 id = 1; optional int32 n = 2 [default = 5]; }");
        ValueDecoder decoder = decoder("format: protobuf, schema: a.proto");
        assertThat(value(decoder, "0801")).isEqualTo("{id:1,n:null}");
        assertThat(value(decoder, "1001")).startsWith("malformed: ").endsWith("missing required fields: id");
    }

    @Test
    void aDescriptorSetServesAsTheSchema() {
        work.file(
                "api.desc",
                FileDescriptorSet.newBuilder()
                        .addFile(ApiProto.getDescriptor().toProto())
                        .build()
                        .toByteArray());
        Api api = Api.newBuilder()
                .setName("shop")
                .addMethods(Method.newBuilder().setName("buy"))
                .setSourceContext(SourceContext.newBuilder().setFileName("f"))
                .build();
        assertThat(value(
                        decoder("format: protobuf, schema: api.desc, message: google.protobuf.Api"),
                        HexFormat.of().formatHex(api.toByteArray())))
                .startsWith("{name:shop,methods:[{name:buy,")
                .contains("source_context:{file_name:f}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schema: a.proto             | message A {} message B {}        | must name one of the messages in
            schema: a.proto, message: C | package p; message A {}          | has no message "C"; it has p.A
            schema: a.proto             | message A { int32 = 1; }         | a.proto:1:
            schema: a.proto             | import "b.proto"; message A { B b = 1; } | "B" is not defined. These imports were not found: b.proto
            schema: a.proto             | import "a.proto"; message A {}   | a.proto imports itself
            schema: a.proto             | message A { repeated group G = 1 {} } | only a descriptor set can describe
            schema: dq.yaml             | message A {}                     | it is no descriptor set
            message: A                  | message A {}                     | needs either schema
            registry: 'http://127.0.0.1:1', message: A | message A {}      | "message" does not go with registry
            """)
    void aWrongSchemaIsRefusedWithItsCause(String keys, String schema, String message) {
        work.file("a.proto", PROTO3 + schema);
        assertThatThrownBy(() -> decoder("format: protobuf, " + keys))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }
}

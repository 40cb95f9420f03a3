package dq.spark.sql;

import static java.util.Objects.requireNonNull;

import dq.spark.JsonParts;
import dq.spark.StrictParsing;
import dq.spark.Udfs;
import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Converts a column's text to its type in a rule's SQL, and maps the types of SQL results back to dq's types. */
final class TypeConversions {
    private static final int MAX_PRECISION = 38;

    private TypeConversions() {}

    /** Returns SQL that converts the text to its type. A value that does not fit becomes null. */
    static String sql(String text, ColumnShape shape, Udfs udfs) {
        DataType type = type(shape);
        if (type.equals(DataTypes.NullType)) {
            return "NULL";
        }
        return type.equals(DataTypes.StringType)
                ? text
                : udfs.ofText(List.of("typed", shape), type, value -> value(value, shape), text);
    }

    private static DataType type(ColumnShape shape) {
        if (shape.declared() != null) {
            return type(shape.declared());
        } else if (shape.kind() == null) {
            return DataTypes.NullType;
        }
        return switch (shape.kind()) {
            case BIGINT -> DataTypes.LongType;
            case DECIMAL -> DataTypes.createDecimalType(MAX_PRECISION, 0);
            case DOUBLE -> DataTypes.DoubleType;
            case BOOLEAN -> DataTypes.BooleanType;
            case STRING -> DataTypes.StringType;
            case ARRAY -> DataTypes.createArrayType(type(shape.parts().get(0)));
            case OBJECT ->
                DataTypes.createStructType(shape.parts().stream()
                        .map(member -> DataTypes.createStructField(member.name(), type(member), true))
                        .toList());
        };
    }

    /** Returns the Spark type for a declared type. A decimal that is too wide for Spark stays text. */
    private static DataType type(ColumnType declared) {
        return declared instanceof ColumnType.Decimal decimal && decimal.precision() > MAX_PRECISION
                ? DataTypes.StringType
                : DataType.fromDDL(declared.label());
    }

    private static @Nullable Object value(@Nullable String text, ColumnShape shape) {
        if (text == null || (shape.declared() == null && shape.kind() == null)) {
            return null;
        } else if (shape.declared() != null) {
            Object value = StrictParsing.read(text, shape.declared());
            return value instanceof Instant instant
                            && shape.declared() instanceof ColumnType.Time time
                            && time.format().shape() == TimeFormat.Shape.DATE
                    ? LocalDate.ofInstant(instant, time.format().zone())
                    : value;
        }
        return switch (requireNonNull(shape.kind())) {
            case BIGINT -> StrictParsing.integer(text);
            case DECIMAL -> StrictParsing.exact(text);
            case DOUBLE -> StrictParsing.number(text);
            case BOOLEAN -> StrictParsing.flag(text);
            case STRING -> text;
            case ARRAY ->
                JsonParts.elements(text)
                        .map(elements -> elements.stream()
                                .map(element -> value(element, shape.parts().get(0)))
                                .toList())
                        .orElse(null);
            case OBJECT ->
                JsonParts.members(text)
                        .map(members -> RowFactory.create(shape.parts().stream()
                                .map(member -> value(members.get(member.name()), member))
                                .toArray()))
                        .orElse(null);
        };
    }

    /** Returns the type that measures use for a column of this Spark type, or null if there is none. */
    static @Nullable ColumnType declared(DataType type) {
        if (type instanceof DecimalType decimal) {
            return new ColumnType.Decimal(decimal.precision(), decimal.scale());
        }
        return switch (type.simpleString()) {
            case "tinyint", "smallint", "int" -> ColumnType.Simple.INT;
            case "float" -> ColumnType.Simple.DOUBLE;
            case "timestamp_ntz" -> ColumnType.Time.TIMESTAMP;
            case "bigint", "double", "boolean", "string", "date", "timestamp" -> ColumnType.named(type.simpleString());
            default -> null;
        };
    }
}

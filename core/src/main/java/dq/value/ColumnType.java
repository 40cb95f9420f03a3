package dq.value;

import dq.Spelling;
import dq.Words;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type that a rule file declares for a column. Values stay text; the type decides which are valid and equal. */
public sealed interface ColumnType extends Serializable {
    /** The families of types. */
    enum Kind {
        STRING,
        INT,
        BIGINT,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        JSON,
        TIME,
        STORED
    }

    Kind kind();

    /** Returns the type's name as rule files write it. */
    String label();

    default boolean numeric() {
        return kind() == Kind.INT || kind() == Kind.BIGINT || kind() == Kind.DOUBLE || kind() == Kind.DECIMAL;
    }

    /** The types without parameters. */
    enum Simple implements ColumnType {
        STRING,
        INT,
        BIGINT,
        DOUBLE,
        BOOLEAN,
        JSON;

        @Override
        public Kind kind() {
            return Kind.valueOf(name());
        }

        @Override
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Decimal(int precision, int scale) implements ColumnType {
        @Override
        public Kind kind() {
            return Kind.DECIMAL;
        }

        @Override
        public String label() {
            return "decimal(" + precision + "," + scale + ")";
        }
    }

    record Time(TimeFormat format) implements ColumnType {
        public static final Time DATE = new Time(TimeFormat.of(TimeFormat.Shape.DATE));
        public static final Time TIMESTAMP = new Time(TimeFormat.of(TimeFormat.Shape.TIMESTAMP));

        @Override
        public Kind kind() {
            return Kind.TIME;
        }

        @Override
        public String label() {
            return format.shape() == TimeFormat.Shape.DATE ? "date" : "timestamp";
        }
    }

    /** Compares a column by a {@link StoredType}, its own or the other column's. Rule files cannot declare it. */
    record Stored(StoredType type) implements ColumnType {
        @Override
        public Kind kind() {
            return Kind.STORED;
        }

        @Override
        public String label() {
            return "stored type";
        }
    }

    /**
     * Returns the type by which two columns are compared when no rule declares a type. Returns null if comparing them
     * as untyped columns already gives the right answer, since that is cheapest.
     */
    static @Nullable ColumnType ofStored(StoredType own, StoredType other) {
        StoredType common = own.against(other);
        if (!(common instanceof StoredType.Scalar scalar)) {
            return own.equals(other) && !own.hasTime() ? null : new Stored(common);
        }
        return switch (scalar) {
            case UNKNOWN, DATE -> null;
            case HSTORE, POINT, INTERVAL, MONEY, BITS -> own == other ? null : new Stored(common);
            case TEXT -> Simple.STRING;
            case JSON -> Simple.JSON;
            case DOUBLE -> own == other ? null : Simple.DOUBLE;
            case BOOLEAN -> own == other ? null : Simple.BOOLEAN;
            case TIMESTAMP -> new Time(TimeFormat.of(TimeFormat.Shape.EITHER));
            case FLOAT, NUMBER -> own.equals(common) ? null : new Stored(common);
            case MILLISECONDS, CLOCK_TIME, TIME, CHAR, BINARY -> new Stored(common);
        };
    }

    /** Returns the types whose names take no arguments. */
    static List<ColumnType> plain() {
        return List.of(
                Simple.STRING,
                Simple.INT,
                Simple.BIGINT,
                Simple.DOUBLE,
                Simple.BOOLEAN,
                Simple.JSON,
                Time.DATE,
                Time.TIMESTAMP);
    }

    /**
     * Reads a type's name, in any case.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    static ColumnType named(String text) {
        String name = Spelling.fold(text);
        for (ColumnType type : plain()) {
            if (type.label().equals(name)) {
                return type;
            }
        }
        if (!name.startsWith("decimal")) {
            List<String> names = Stream.concat(plain().stream().map(ColumnType::label), Stream.of("decimal(p,s)"))
                    .toList();
            throw new IllegalArgumentException("unknown type " + Words.quoted(text) + Spelling.hint(text, names));
        }
        Matcher digits = Pattern.compile("decimal\\s*\\(\\s*([1-9]\\d?)\\s*(?:,\\s*(\\d{1,2})\\s*)?\\)")
                .matcher(name);
        if (digits.matches()) {
            int precision = Integer.parseInt(digits.group(1));
            int scale = digits.group(2) == null ? 0 : Integer.parseInt(digits.group(2));
            if (scale <= precision) {
                return new Decimal(precision, scale);
            }
        }
        throw new IllegalArgumentException(
                Words.quoted(text)
                        + " needs its digits and how many follow the point, as in \"decimal(10,2)\"; inside { } keep the quotes");
    }

    /**
     * Returns the type by which a column is compared with its counterpart in another source. With the arguments swapped
     * it returns a type of the same family, so that equal values get equal forms on both sides.
     */
    static @Nullable ColumnType against(@Nullable ColumnType own, @Nullable ColumnType other) {
        if (own == null) {
            return other instanceof Time time ? new Time(time.format().orIso()) : other;
        }
        if (other == null || own.equals(other) || (own instanceof Time && other instanceof Time)) {
            return own;
        }
        if (own.numeric() && other.numeric()) {
            return own.kind() == Kind.DOUBLE || other.kind() == Kind.DOUBLE ? Simple.DOUBLE : new Decimal(198, 99);
        }
        return own.kind() == Kind.STRING || other.kind() == Kind.STRING ? Simple.STRING : null;
    }

    /** Returns this type for a column that is stored so. Real dates are read as ISO 8601, whatever pattern was given. */
    default ColumnType forStored(StoredType stored) {
        return this instanceof Time time && (stored == StoredType.Scalar.DATE || stored == StoredType.Scalar.TIMESTAMP)
                ? new Time(time.format().orIso())
                : this;
    }
}

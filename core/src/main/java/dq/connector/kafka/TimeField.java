package dq.connector.kafka;

import dq.Spelling;
import dq.config.ColumnRef;
import dq.config.ColumnTypes;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A source's {@code time} key: the column that holds each record's time, and how it is written. */
public record TimeField(String column, TimeFormat format) {
    static final Key KEY = Key.of(
            "time",
            Key.Mapping.orText(Key.join(
                    ColumnTypes.TIME_KEYS, Key.text("column", "The column.").mandatory())),
            "In a stream, the column with a record's time. Default: the Kafka timestamp.");

    static Optional<TimeField> read(ConfigValue value, Map<ColumnRef, ColumnType> types) {
        return value.asSectionWith("column").section(keys -> {
            Optional<ColumnRef> column = keys.require("column").flatMap(ConfigValue::column);
            column.filter(ColumnRef::everyElement)
                    .ifPresent(several -> keys.problem("a record has one time, and [*] stands for several"));
            TimeFormat declared = types.entrySet().stream()
                    .filter(type -> column.filter(named -> Spelling.fold(named.name())
                                    .equals(Spelling.fold(type.getKey().name())))
                            .isPresent())
                    .flatMap(type -> type.getValue() instanceof ColumnType.Time time
                            ? Stream.of(time.format())
                            : Stream.<TimeFormat>of())
                    .findFirst()
                    .orElse(TimeFormat.of(TimeFormat.Shape.EITHER));
            TimeFormat format = ColumnTypes.timeFormat(keys, declared);
            return column.map(named -> new TimeField(named.name(), format));
        });
    }

    @Override
    public String toString() {
        return column + " (" + format + ")";
    }
}

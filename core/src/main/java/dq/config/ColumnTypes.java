package dq.config;

import dq.value.ColumnType;
import dq.value.TimeFormat;
import java.util.List;
import java.util.Optional;

/** Reads column types: a name, or {@code {type, format, zone}}. */
public final class ColumnTypes {
    public static final Key TYPE = Key.of("type", Key.Plain.TYPE_NAME, "The type of the values.");

    public static final List<Key> TIME_KEYS = List.of(
            Key.text("format", "A java.time pattern, or epoch-seconds, -millis, -micros or -days. Default: ISO 8601."),
            Key.text("zone", "The zone of times that name none. Default: UTC."));

    public static final Key.Shape SHAPE = new Key.Mapping(Key.join(TIME_KEYS, TYPE.mandatory()), Key.Plain.TYPE_NAME);

    private ColumnTypes() {}

    public static Optional<ColumnType> read(ConfigValue value) {
        if (!value.isMapping()) {
            return value.as(ColumnType::named);
        }
        return value.section(section -> {
            section.require("type");
            return read(section);
        });
    }

    /** Reads the type that a section's {@code type}, {@code format} and {@code zone} keys describe, if any. */
    public static Optional<ColumnType> read(Section section) {
        Optional<ConfigValue> name = section.get("type");
        Optional<ColumnType> type = name.flatMap(value -> value.as(ColumnType::named));
        if (type.orElse(null) instanceof ColumnType.Time time) {
            return Optional.of(new ColumnType.Time(timeFormat(section, time.format())));
        }
        for (String key : List.of("format", "zone")) {
            section.get(key)
                    .filter(value -> type.isPresent() || name.isEmpty())
                    .ifPresent(value -> value.problem(key + " goes with type: date or type: timestamp"));
        }
        return type;
    }

    /** Returns the default format with the section's {@code format} and {@code zone} keys applied. */
    public static TimeFormat timeFormat(Section section, TimeFormat byDefault) {
        TimeFormat format = section.get("format")
                .flatMap(value -> value.as(byDefault::withPattern))
                .orElse(byDefault);
        return section.get("zone").flatMap(value -> value.as(format::withZone)).orElse(format);
    }
}

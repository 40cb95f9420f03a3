package dq.odcs;

import dq.Spelling;
import dq.Words;
import dq.config.YamlBuilder;
import dq.value.Decimals;
import dq.value.TimeFormat;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates a property's {@code logicalType} and its options into a column of a schema measure. */
final class PropertyType {
    private static final List<String> TYPES = List.of(
            "string", "date", "timestamp", "time", "number", "integer", "object", "array", "boolean", "map", "vector");

    /** The options that are a key of the schema measure by another name. */
    private static final Map<String, String> RENAMED = Map.of(
            "minLength",
            "min-length",
            "maxLength",
            "max-length",
            "multipleOf",
            "multiple-of",
            "minItems",
            "min-items",
            "maxItems",
            "max-items",
            "uniqueItems",
            "unique-items",
            "minProperties",
            "min-items",
            "maxProperties",
            "max-items");

    /** The options that other methods read, or that only describe. */
    private static final Pattern OTHER_OPTIONS = Pattern.compile(
            "(m|exclusiveM)(in|ax)imum|format|pattern|required|timezone|defaultTimezone|dimensions|elementType|distanceMetric|embeddingModel.*");

    /** The standard's own examples write ISO 8601 like this, which is not a valid java.time pattern. */
    private static final Pattern ISO = Pattern.compile("(?i)yyyy-mm-dd(THH:mm.*)");

    private static final String TIME_OF_DAY = "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d+)?)?";
    private static final String OFFSET = "([Zz]|[+-]\\d\\d(:?\\d\\d)?)";

    /** The keys that declare the type, which are empty for an array or an object. */
    final YamlBuilder declared;

    final YamlBuilder constraints;

    /** The patterns that a value must match, each with the option that it comes from. */
    final Map<String, String> patterns = new LinkedHashMap<>();

    private final Element property;
    private final ContractNode options;
    private final Measures measures;
    private final String type;

    /** Whether the source stores the values as dates and times, so that a format says nothing about them. */
    private final boolean stored;

    /**
     * Translates the property.
     *
     * @param address where the object is read from
     * @param version the contract's {@code apiVersion}
     */
    PropertyType(Element property, String address, String version, Measures measures) {
        this.property = property;
        this.measures = measures;
        ContractNode node = property.node();
        options = node.at("logicalTypeOptions");
        declared = new YamlBuilder(node.location());
        type = node.text("logicalType").map(Spelling::fold).orElse("");
        String physical = Spelling.fold(node.text("physicalType").orElse(""));
        stored = address.matches("(?is)(jdbc|iceberg|delta|hive|cassandra):.*|.*\\b(parquet|avro|orc)")
                && !physical.matches(".*(char|text|string).*");
        Optional<String> format = options.text("format");
        // MySQL has no boolean of its own.
        boolean numericBoolean = type.equals("boolean") && address.matches("jdbc:(mysql|mariadb):.*");
        switch (numericBoolean ? "" : type) {
            case "string", "boolean" -> declared.put("type", type);
            case "integer" ->
                declared.put("type", format.orElse("").matches("u64|[iu]128") ? "decimal(38,0)" : "bigint");
            case "number" -> declared.put("type", "double");
            // Version 3.0 has no other type for a timestamp than date.
            case "date", "timestamp" -> declareTime(format, version.startsWith("v3.0") || physical.contains("time"));
            case "time" -> declareTimeOfDay(format);
            case "object", "map", "array", "vector", "" -> {}
            default ->
                throw node.at("logicalType")
                        .mistake("unknown logicalType " + Words.quoted(type) + Spelling.hint(type, TYPES));
        }
        constraints = declared.copy();
        if (numericBoolean) {
            constraints.putTexts("values", List.of("0", "1", "true", "false"));
        }
        if (type.matches("object|map|array|vector")) {
            constraints.put("type", type.matches("object|map") ? "object" : "array");
        }
        addOptions();
        addBounds(format.orElse(""));
        format.filter(any -> type.equals("string")).ifPresent(this::addStringFormat);
        if (options.flag("timezone") && !stored) {
            patterns.put("timezone", ".*\\d ?" + OFFSET);
        }
    }

    private void declareTime(Optional<String> given, boolean mayHaveTime) {
        Optional<String> format = given.filter(
                        text -> !stored && !ISO.matcher(text).matches())
                .map(text -> text.equalsIgnoreCase("yyyy-MM-dd") ? "yyyy-MM-dd" : text);
        boolean timed = type.equals("timestamp") || given.orElse("").matches(".*[Hh].*");
        declared.put("type", timed ? "timestamp" : "date");
        format.or(() -> Optional.of("iso-8601").filter(either -> stored || (mayHaveTime && !timed)))
                .ifPresent(text -> declared.put("format", text));
        options.text("defaultTimezone").ifPresent(zone -> declared.put("zone", zone));
    }

    private void declareTimeOfDay(Optional<String> given) {
        Optional<String> format = given.filter(text -> !stored);
        if (format.isEmpty() && options.node().keys().stream().noneMatch(key -> key.endsWith("imum"))) {
            patterns.put("time", TIME_OF_DAY + OFFSET + "?");
        } else {
            declared.put("type", "timestamp")
                    .put("format", format.orElse("HH:mm[:ss][.SSSSSSSSS][.SSSSSS][.SSS][.SS][.S][XXX]"));
        }
    }

    private void addOptions() {
        for (String option : options.node().keys()) {
            ContractNode value = options.at(option);
            if (RENAMED.containsKey(option) && !value.isNull()) {
                constraints.put(RENAMED.get(option), value.node());
            } else if (!value.isNull() && !OTHER_OPTIONS.matcher(option).matches()) {
                measures.skip(value, option + " of " + property.label(), "dq knows no such option");
            }
        }
        options.text("pattern").ifPresent(pattern -> patterns.put("pattern", TextFormats.anywhere(pattern)));
        options.text("dimensions")
                .ifPresent(size -> constraints.put("min-items", size).put("max-items", size));
        // A nested property is required only where its parent is present, as in JSON Schema.
        List<String> required = Stream.concat(
                        options.texts("required").stream(),
                        property.properties().stream()
                                .filter(field -> field.flag("required") || field.flag("primaryKey"))
                                .map(Element::physicalName))
                .distinct()
                .toList();
        if (!required.isEmpty()) {
            constraints.putTexts("required-fields", required);
        }
        if (type.equals("map")) {
            measures.skip(
                    property.node(),
                    "the keys and values of " + property.label(),
                    "dq checks only that a map is an object");
        }
    }

    private void addBounds(String format) {
        for (String side : List.of("min", "max")) {
            String exclusive = side.equals("min") ? "exclusiveMinimum" : "exclusiveMaximum";
            // In version 3.0 the exclusive option is a flag on the other one.
            Optional<String> given = options.text(side + "imum").map(bound -> readable(bound, format));
            Optional<String> strict = options.flag(exclusive)
                    ? given
                    : options.text(exclusive)
                            .filter(text -> !text.equalsIgnoreCase("false"))
                            .map(bound -> readable(bound, format));
            strict.ifPresent(bound -> constraints.put("exclusive-" + side, bound));
            Optional<BigDecimal> ofFormat = limitOf(format, side.equals("max"))
                    .filter(limit -> given.flatMap(Decimals::parse)
                            .map(own -> own.compareTo(limit) > 0 == side.equals("max"))
                            .orElse(given.isEmpty()));
            ofFormat.map(BigDecimal::toString).or(() -> given).ifPresent(bound -> constraints.put(side, bound));
        }
    }

    /** Rewrites a bound in ISO 8601 if its format is not the one that the stored values are read by. */
    private String readable(String bound, String format) {
        try {
            return stored && type.matches("date|timestamp") && !format.isEmpty()
                    ? Objects.toString(
                            TimeFormat.of(TimeFormat.Shape.EITHER)
                                    .withPattern(format)
                                    .withZone(options.text("defaultTimezone").orElse("UTC"))
                                    .read(bound),
                            bound)
                    : bound;
        } catch (IllegalArgumentException notAPattern) {
            return bound;
        }
    }

    /** Returns the least or the greatest value of a number's format, which is the name of a Rust type. */
    private static Optional<BigDecimal> limitOf(String format, boolean greatest) {
        if (format.equals("f32")) {
            return Optional.of(new BigDecimal(greatest ? "3.4028235e38" : "-3.4028235e38"));
        }
        if (!format.matches("[iu](8|16|32|64|128)")) {
            return Optional.empty();
        }
        boolean signed = format.startsWith("i");
        BigDecimal count = BigDecimal.valueOf(2).pow(Integer.parseInt(format.substring(1)) - (signed ? 1 : 0));
        return Optional.of(greatest ? count.subtract(BigDecimal.ONE) : signed ? count.negate() : BigDecimal.ZERO);
    }

    private void addStringFormat(String format) {
        TextFormats.named(format).ifPresentOrElse(pattern -> patterns.put("format", pattern), () -> {
            if (!format.matches("password|binary")) {
                measures.skip(
                        options.at("format"),
                        "the format of " + property.label(),
                        "dq does not know " + Words.quoted(format));
            }
        });
    }
}

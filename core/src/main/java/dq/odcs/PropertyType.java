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

    /** The property's entry in its source's {@code types}, which may be empty. */
    final YamlBuilder sourceType;

    private final YamlBuilder declared;

    final YamlBuilder constraints;

    /** The patterns that a value must match, each with the option that it comes from. */
    final Map<String, String> patterns = new LinkedHashMap<>();

    private final Element property;
    private final ContractNode options;
    private final Measures measures;
    private final String type;

    /** Whether the source can store the values as dates and times. */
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
        boolean identifies = node.flag("primaryKey")
                || node.flag("unique")
                || !node.items("relationships").isEmpty();
        // Keys must compare exactly, which doubles do not. A declared container may be absent without a warning.
        sourceType = type.equals("number") && identifies
                ? new YamlBuilder(node.location())
                : type.matches("object|map|array|vector") ? declared.copy().put("type", "json") : declared;
        if (numericBoolean) {
            constraints.putTexts("values", List.of("0", "1", "true", "false"));
        }
        if (type.matches("object|map|array|vector")) {
            constraints.put("type", type.matches("object|map") ? "object" : "array");
        }
        addOptions();
        addBounds(format.orElse(""));
        if (node.at("items").flag("required")) {
            measures.skip(
                    node.at("items"), "required of the items of " + property.label(), "dq lets an array hold null");
        }
        format.filter(any -> type.equals("string") && !physical.matches(".*(blob|binary|bytea|bytes).*"))
                .ifPresent(this::addStringFormat);
        if (options.flag("timezone") && !stored) {
            patterns.put("timezone", ".*\\d ?" + OFFSET);
        }
    }

    private void declareTime(Optional<String> given, boolean mayHaveTime) {
        Optional<String> format = given.filter(
                        text -> !ISO.matcher(text).matches() && !(stored && text.equalsIgnoreCase("yyyy-MM-dd")))
                .map(text -> text.equalsIgnoreCase("yyyy-MM-dd") ? "yyyy-MM-dd" : text);
        try {
            format.ifPresent(TimeFormat.of(TimeFormat.Shape.EITHER)::withPattern);
        } catch (IllegalArgumentException e) {
            measures.skip(
                    options.at("format"), "the type of " + property.label(), "its format is no java.time pattern");
            return;
        }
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
            Optional<String> given = options.text(side + "imum");
            Optional<String> strict = options.flag(exclusive)
                    ? given
                    : options.text(exclusive).filter(text -> !text.equalsIgnoreCase("false"));
            strict.ifPresent(bound -> constraints.put("exclusive-" + side, bound));
            Optional<BigDecimal> ofFormat = limitOf(format, side.equals("max"))
                    .filter(limit -> given.flatMap(Decimals::parse)
                            .map(own -> own.compareTo(limit) > 0 == side.equals("max"))
                            .orElse(given.isEmpty()));
            ofFormat.map(BigDecimal::toString).or(() -> given).ifPresent(bound -> constraints.put(side, bound));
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

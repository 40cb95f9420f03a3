package dq.result.mask;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dq.Json;
import dq.Spelling;
import dq.result.BadRecord;
import dq.result.Cause;
import dq.result.Metric;
import dq.result.MetricJson;
import dq.result.Metrics;
import dq.result.Segment;
import dq.value.JsonValue;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the values of a job's masked columns by digests. Results and bad records pass through here before any output
 * sees them, so no output knows of masks. Immutable and thread-safe.
 */
public final class Mask {
    public static final Mask NONE = new Mask(List.of(), () -> new Digest("unused"));

    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*?)\\1");

    private static final Pattern MEMBER = Pattern.compile("([^\"\\\\]++)\\\\*+\":");

    private final List<String> columns;
    private final Supplier<Digest> digest;

    /** Decides for a path whether it is masked whole. */
    private final Predicate<String> roots;

    /** Creates a mask of these columns. A name matches a field at any depth, and "*" matches all. */
    public Mask(List<String> columns, Supplier<Digest> digest) {
        this.columns = columns;
        this.digest = digest;
        List<String> wanted = columns.stream().map(Mask::steps).toList();
        // The Kafka key often is the very value that is masked, so it always counts as masked.
        roots = path -> !wanted.isEmpty()
                && (columns.contains("*")
                        || path.equalsIgnoreCase("_key")
                        || wanted.stream().anyMatch(steps(path)::contains));
    }

    private Mask(Mask other, Predicate<String> roots) {
        columns = other.columns;
        digest = other.digest;
        this.roots = roots;
    }

    /** Spells a path without its array indexes and between dots, so that whole steps can be searched for. */
    private static String steps(String path) {
        return "." + Spelling.fold(path).replaceAll("\\[[*\\d]+]", "") + ".";
    }

    public boolean isEmpty() {
        return columns.isEmpty();
    }

    public List<String> columns() {
        return columns;
    }

    public Digest digest() {
        return digest.get();
    }

    /** Returns whether the column or nested field is masked as a whole. */
    public boolean covers(String path) {
        return roots.test(path);
    }

    /** Returns whether the column is masked, or is known to hold a masked field. */
    public boolean reaches(String path) {
        return covers(path) || columns.stream().anyMatch(column -> steps(column).startsWith(steps(path)));
    }

    /** Returns the mask for rows whose columns SQL has made. The predicate says which of them are masked. */
    public Mask of(Predicate<String> masked) {
        return isEmpty() ? this : new Mask(this, masked);
    }

    /** Returns what to show for a column's value. In an object or an array, only the masked fields are replaced. */
    public @Nullable String value(String path, @Nullable String text) {
        if (text == null || isEmpty()) {
            return text;
        }
        return covers(path)
                ? digest().of(text)
                : text.startsWith("{") || text.startsWith("[")
                        ? json(path, text)
                        : hasMaskedMember(text) ? digest().of(text) : text;
    }

    /** Returns whether a text has a piece of JSON with a masked field in it, as when SQL has cut a JSON text short. */
    private boolean hasMaskedMember(String text) {
        return text.contains("\":") && MEMBER.matcher(text).results().anyMatch(name -> covers(name.group(1)));
    }

    public Metric value(String path, Metric metric) {
        if (metric instanceof Metrics members) {
            Metrics masked = new Metrics();
            members.entries().forEach((name, member) -> masked.put(name, value(path + "." + name, member)));
            return covers(path) ? Metric.of(digest().of(MetricJson.text(members))) : masked;
        }
        if (metric instanceof Metric.Series series) {
            return new Metric.Series(
                    series.items().stream().map(item -> value(path, item)).toList());
        }
        if (metric instanceof Metric.Undefined) {
            return metric;
        }
        String text = metric instanceof Metric.Flag flag ? String.valueOf(flag.value()) : metric.toString();
        return covers(path) || metric instanceof Metric.Text ? Metric.of(value(path, text)) : metric;
    }

    /** Masks the fields of a JSON text. Without a masked field, it is returned as it was written. */
    private String json(String path, String text) {
        try (JsonParser in = Json.FACTORY.createParser(text)) {
            boolean[] changed = {false};
            in.nextToken();
            StringWriter masked = new StringWriter();
            try (JsonGenerator out = Json.FACTORY.createGenerator(masked)) {
                copy(path, in, out, changed);
            }
            return changed[0] ? masked.toString() : text;
        } catch (IOException notJson) {
            // A text that only starts like JSON may still hold a masked field.
            return columns.stream()
                            .anyMatch(column ->
                                    Spelling.fold(text).contains(Spelling.fold(column.replaceFirst(".*\\.", ""))))
                    ? digest().of(text)
                    : text;
        }
    }

    private void copy(String path, JsonParser in, JsonGenerator out, boolean[] changed) throws IOException {
        JsonToken token = in.currentToken();
        if (token != JsonToken.VALUE_NULL && !path.isEmpty() && (covers(path) || token == JsonToken.VALUE_STRING)) {
            String text = requireNonNull(JsonValue.read(in).text());
            String own = token == JsonToken.VALUE_STRING ? in.getText() : text;
            String masked = value(path, own);
            changed[0] |= !own.equals(masked);
            out.writeString(masked);
        } else if (token == JsonToken.START_OBJECT) {
            out.writeStartObject();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                out.writeFieldName(name);
                in.nextToken();
                copy(path.isEmpty() ? name : path + "." + name, in, out, changed);
            }
            out.writeEndObject();
        } else if (token == JsonToken.START_ARRAY) {
            out.writeStartArray();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                copy(path, in, out, changed);
            }
            out.writeEndArray();
        } else {
            out.copyCurrentEventExact(in);
        }
    }

    /** Returns a consumer that masks each record for the given one. */
    public Consumer<BadRecord> before(Consumer<BadRecord> records) {
        return isEmpty() ? records : record -> records.accept(apply(record));
    }

    public BadRecord apply(BadRecord bad) {
        if (isEmpty()) {
            return bad;
        }
        if (bad.reason().equals(BadRecord.MALFORMED)) {
            // Nobody can tell where its columns are. A parser's complaint quotes the text after a colon.
            return BadRecord.malformed(
                    bad.subject().position(),
                    digest().of(String.valueOf(bad.subject().content())),
                    bad.description().replaceFirst("(?s):.*", ""));
        }
        BadRecord.Located target = bad.target();
        List<BadRecord.Cell> key = bad.key().stream().map(this::apply).toList();
        List<BadRecord.Cell> values = bad.values().stream().map(this::apply).toList();
        BadRecord masked = new BadRecord(
                bad.reason(),
                bad.columns(),
                apply(bad.subject()),
                target == null ? null : apply(target),
                key,
                values,
                bad.describer());
        return key.equals(bad.key())
                        && values.equals(bad.values())
                        && !bad.reason().equals(BadRecord.LATE)
                ? masked
                : masked.describedByItsCells();
    }

    private BadRecord.Cell apply(BadRecord.Cell cell) {
        return new BadRecord.Cell(
                cell.column(), value(cell.column(), cell.value()), value(cell.column(), cell.target()));
    }

    private BadRecord.Located apply(BadRecord.Located record) {
        String content = record.content();
        String key = record.key();
        return new BadRecord.Located(
                record.position(), content == null ? null : json("", content), key == null ? null : digest().of(key));
    }

    public Cause apply(Cause cause) {
        if (isEmpty()) {
            return cause;
        }
        // An example shows the row's key as name=value, and then two values, which may be whole objects.
        boolean whole = cause.example().matches("(?s).*([{\\[]|the delete of ).*");
        boolean hidden = cause.column() != null && (reaches(cause.column()) || whole);
        boolean keyHidden = Pattern.compile("([^=]+)=")
                .matcher(cause.example())
                .results()
                .map(name -> name.group(1))
                .anyMatch(before -> IntStream.range(0, before.length())
                        .anyMatch(from ->
                                (from == 0 || before.charAt(from - 1) == ' ') && covers(before.substring(from))));
        boolean quotes = hidden && !cause.change().isEmpty() && cause.detail().matches("(?s).*([\"→]|up to).*");
        Segment segment = cause.segment();
        return new Cause(
                cause.reason(),
                cause.column(),
                cause.change(),
                quotes ? "different" : cause.detail(),
                cause.rows(),
                quotes ? "" : cause.accept(),
                hidden || whole || keyHidden ? "" : cause.example(),
                segment == null
                        ? null
                        : new Segment(
                                segment.where().stream()
                                        .map(term -> new Segment.Term(
                                                term.column(),
                                                term.values().stream()
                                                        .<@Nullable String>map(text -> value(term.column(), text))
                                                        .toList(),
                                                term.range()))
                                        .toList(),
                                segment.rate(),
                                segment.rateElsewhere()));
    }

    /**
     * Masks the values that a warning or an error quotes. Its column is unknown, so everything in quotes is masked,
     * from the first text that is not one of the given names.
     */
    public String message(String text, Set<String> names) {
        return isEmpty()
                ? text
                : QUOTED.matcher(text)
                        .results()
                        .filter(quoted -> quoted.start() == 0 || !Character.isLetter(text.charAt(quoted.start() - 1)))
                        .filter(quoted ->
                                quoted.group(2).length() > 1 && !names.contains(Spelling.fold(quoted.group(2))))
                        .findFirst()
                        .map(quoted -> {
                            // A value may hold quotes itself, so it is taken to end at the last of them.
                            int end = text.lastIndexOf(quoted.group(1));
                            return text.substring(0, quoted.start() + 1)
                                    + digest().of(text.substring(quoted.start() + 1, end))
                                    + text.substring(end);
                        })
                        .orElse(text);
    }
}

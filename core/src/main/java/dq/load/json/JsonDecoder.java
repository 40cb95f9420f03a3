package dq.load.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dq.Json;
import dq.io.FileSignature;
import dq.load.schema.Field;
import dq.load.schema.Fields;
import dq.load.spool.ListCells;
import dq.load.spool.RowBuffer;
import dq.value.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a block of JSON records into rows, each time that the block has been filled. One parser runs over many records, because creating a parser costs more than
 * parsing a small record. A record is well-formed if its object ends exactly where the record does.
 */
final class JsonDecoder {
    private static final String UNCLOSED = "not JSON: the object is never closed";

    /** The number of records that must match a {@link JsonShape} to repay the cost of building it. */
    private static final int WORTH_A_SHAPE = 32;

    /** The most records that a shape reads at once. They should stay in the processor's fastest cache. */
    private static final int LONGEST_RUN = 128;

    private final Fields fields;
    final RecordBlock block;
    final RowBuffer row;

    /** The fields of the record being read; they count as seen only if it proves well-formed. */
    private final List<Field> met = new ArrayList<>();

    private final List<Field> arrays = new ArrayList<>();
    private final String[] recentNames = new String[256];
    private final Field[] recentFields = new Field[256];

    private final int[] starts = new int[LONGEST_RUN];
    private final int[] ends = new int[LONGEST_RUN];

    /** The shape that was last followed. */
    private @Nullable JsonShape shape;

    JsonDecoder(Fields fields, RecordBlock block, RowBuffer row) {
        this.fields = fields;
        this.block = block;
        this.row = row;
    }

    /** Commits a row for each well-formed record, and marks the other records as rejected in the block. */
    void decode() {
        row.wrap(block.bytes(), block.size());
        try {
            // While the shape keeps changing, double the number of records to parse before trying a shape again.
            int offsetSpan = 1;
            for (int next = followShape(0); next < block.count(); ) {
                int parsed = parse(next, Math.min(next + offsetSpan, block.count()));
                shape = parsed == block.count() || block.fault(parsed - 1) != null
                        ? null
                        : JsonShape.of(fields, block.bytes(), block.start(parsed - 1), block.end(parsed - 1));
                next = followShape(parsed);
                // The parser runs on from a record that is cut off, so after a fault it is given one record at a time.
                offsetSpan = next - parsed >= WORTH_A_SHAPE || block.fault(parsed - 1) != null
                        ? 1
                        : Math.min(2 * offsetSpan, block.count());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Parses a range of records, stopping after the first malformed one. Returns the index of the next record. */
    private int parse(int first, int endExclusive) throws IOException {
        int base = block.start(first);
        try (JsonParser json = Json.FACTORY.createParser(block.bytes(), base, block.end(endExclusive - 1) + 1 - base)) {
            for (int record = first; record < endExclusive; record++) {
                String fault = block.fault(record) != null ? block.fault(record) : decodeOne(json, base, record);
                if (fault != null) {
                    block.reject(record, fault);
                    return record + 1;
                }
            }
            return endExclusive;
        }
    }

    /** Decodes records while they have the shape. Returns the next index. */
    private int followShape(int first) {
        int next = first;
        // Runs start short, since the work on the records after one of another shape is lost.
        for (int length = 2; shape != null; length = Math.min(4 * length, LONGEST_RUN)) {
            int sound = locate(next, Math.min(length, block.count() - next));
            int read = shape.read(block.bytes(), starts, ends, sound, row);
            commitRun(shape, next, next + read);
            next += read;
            if (read < length) {
                break;
            }
        }
        return next;
    }

    /** Notes where so many records start and end, up to one that is known to be malformed. Returns their number. */
    private int locate(int first, int length) {
        int sound = 0;
        for (; sound < length && block.fault(first + sound) == null; sound++) {
            starts[sound] = block.start(first + sound);
            ends[sound] = block.end(first + sound);
        }
        return sound;
    }

    private void commitRun(JsonShape shape, int first, int endExclusive) {
        for (int record = first; record < endExclusive; record++) {
            shape.seen(block.id(record));
            commit(record);
        }
    }

    /** Decodes one record, and returns why it is malformed, or null if it is well-formed. */
    private @Nullable String decodeOne(JsonParser json, int base, int record) throws IOException {
        if (block.bytes()[block.start(record)] != '{') {
            return block.start(record) == block.end(record)
                    ? "the value is empty"
                    : FileSignature.describeRecord(block.bytes(), block.start(record), block.end(record))
                            .orElse("not a JSON object");
        }
        try {
            readObject(json);
        } catch (StreamConstraintsException e) {
            return "nested more than 1,000 deep, or a field's name is over 50,000 characters long";
        } catch (JsonProcessingException e) {
            return base + json.currentLocation().getByteOffset() > block.end(record)
                    ? UNCLOSED
                    : "not JSON: " + Json.errorMessage(e);
        }
        long end = base + json.currentLocation().getByteOffset();
        if (end != block.end(record)) {
            return end > block.end(record) ? UNCLOSED : "not JSON: there is more after the object";
        }
        long id = block.id(record);
        for (int i = 0; i < met.size(); i++) {
            met.get(i).seen(id, i);
        }
        for (int i = 0; i < arrays.size(); i++) {
            arrays.get(i).arraySeen = true;
        }
        commit(record);
        return null;
    }

    private void commit(int record) {
        if (block.place(record) != RecordsInFiles.NOWHERE) {
            RecordsInFiles.putPointer(
                    row, fields.recordSlot, block.place(record), block.bytes(), block.start(record), block.end(record));
        } else if (fields.recordSlot != Field.NO_SLOT) {
            row.put(fields.recordSlot, block.start(record), block.end(record));
        }
        ParallelDecoder.commit(fields, block.id(record), block.time(record), block.extras(record), row);
    }

    private void readObject(JsonParser json) throws IOException {
        row.begin();
        met.clear();
        arrays.clear();
        json.nextToken();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Field field = member(met.size(), name);
            met.add(field);
            if (fields.namesSlot != Field.NO_SLOT) {
                row.append(fields.namesSlot, name);
            }
            JsonToken token = json.nextToken();
            if (!field.tails.isEmpty()) {
                // If two members have the same name, the last one wins.
                clear(field);
                walk(field, JsonValue.read(json));
            } else if (field.slot == Field.NO_SLOT) {
                json.skipChildren();
            } else if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT) {
                row.put(field.slot, json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
            } else {
                clear(field);
                store(field, JsonValue.read(json));
            }
        }
    }

    /** Finds a top-level field through a cache. Records mostly repeat their field names, which the parser interns. */
    @SuppressWarnings({"ReferenceEquality", "StringEquality"})
    private Field member(int place, String name) {
        int at = place % recentNames.length;
        if (recentNames[at] != name) {
            recentNames[at] = name;
            recentFields[at] = fields.member(fields.root, name);
        }
        return recentFields[at];
    }

    private void clear(Field field) {
        row.clear(field.slot);
        row.clear(field.lengthSlot);
        if (!field.tails.isEmpty() || !field.members.isEmpty()) {
            field.members.values().forEach(this::clear);
            field.elements.values().forEach(this::clear);
        }
    }

    private void store(Field field, JsonValue value) {
        String text = field.slot == Field.NO_SLOT ? null : value.text();
        if (text != null && field.repeated) {
            row.append(field.slot, text);
        } else if (text != null) {
            row.put(field.slot, text);
            if (value.hasNullMember()) {
                row.put(fields.member(field, Field.WITH_NULLS).slot, value.withNulls());
            }
        }
    }

    private void walk(Field field, JsonValue value) {
        store(field, value);
        if (value instanceof JsonValue.Members object && !field.tails.isEmpty()) {
            object.members().forEach((name, member) -> visit(fields.member(field, name), member));
        } else if (value instanceof JsonValue.Elements array) {
            field.elements.values().forEach(element -> walkElements(element, array.elements()));
            return;
        }
        Field every = field.elements.isEmpty() ? null : field.elements.get(Field.EVERY);
        if (every != null && !(value instanceof JsonValue.Scalar scalar && scalar.text() == null)) {
            // Mark the path as found, so that the column is not reported missing if no record has an array here.
            arrays.add(every);
            row.append(every.lengthSlot, ListCells.NO_ARRAY);
        }
    }

    private void walkElements(Field element, List<JsonValue> values) {
        if (element.lengthSlot != Field.NO_SLOT) {
            arrays.add(element);
            row.append(element.lengthSlot, Integer.toString(values.size()));
            values.forEach(value -> visit(element, value));
        } else {
            int index = Integer.parseInt(element.name, 1, element.name.length() - 1, 10);
            if (index < values.size()) {
                visit(element, values.get(index));
            }
        }
    }

    private void visit(Field field, JsonValue value) {
        met.add(field);
        walk(field, value);
    }
}

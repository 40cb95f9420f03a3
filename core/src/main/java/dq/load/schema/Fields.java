package dq.load.schema;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dq.RunException;
import dq.Spelling;
import dq.Words;
import dq.engine.Projection;
import dq.value.FieldPaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source's tree of fields. It assigns a slot (a numbered column in the spool) to each field that a selected path
 * could refer to. Thread-safe.
 */
public final class Fields {
    static final int MOST = 10_000;

    private static final Pattern ELEMENT = Pattern.compile("\\[(\\*|0|[1-9]\\d{0,8})]");

    /** With fewer fields than this, it is quicker to compare them than to hash them. */
    private static final int WORTH_A_HASH = 6;

    /** A field that is part of each row's hash. */
    public record Hashed(String path, HashValue128 pathHash, int slot) {}

    public final Field root;
    public final int recordSlot;
    public final int timeSlot;
    public final int namesSlot;

    /** The first of the two slots that hold a row's hash. */
    public final int hashSlot;

    /** The requested metadata columns, such as the Kafka key. They never count as seen, so "all columns" omits them. */
    public final List<Field> metadataFields;

    private final String source;
    private final boolean all;
    private final Field unselected = new Field("", "", null, Field.NO_SLOT, Field.NO_SLOT, List.of());
    private final Projection projection;
    private final Set<Integer> numberSlots = ConcurrentHashMap.newKeySet();
    private volatile List<Hashed> hashed = List.of();
    private final SortedMap<String, Hashed> toHash = new TreeMap<>();
    private volatile int slots;
    private int remembered;

    public Fields(String source, Projection projection, List<String> requested) {
        this.source = source;
        this.projection = projection;
        all = projection.has(Projection.Extra.ALL_COLUMNS);
        root = new Field(
                "",
                "",
                null,
                Field.NO_SLOT,
                Field.NO_SLOT,
                projection.paths().stream().map(path -> "." + path).toList());
        recordSlot = projection.has(Projection.Extra.RECORDS) ? newSlot() : Field.NO_SLOT;
        timeSlot = projection.has(Projection.Extra.TIMES) ? newNumberSlot() : Field.NO_SLOT;
        namesSlot = projection.has(Projection.Extra.FIELD_NAMES) ? newSlot() : Field.NO_SLOT;
        hashSlot = projection.hasHashes() ? newNumberSlot() : Field.NO_SLOT;
        if (projection.hasHashes()) {
            newNumberSlot();
        }
        metadataFields = requested.stream()
                .map(name -> new Field(name, name, root, newSlot(), Field.NO_SLOT, List.of()))
                .toList();
        // The key starts with a noncharacter, so that it cannot collide with a record's own field of the same name.
        metadataFields.forEach(field -> root.members.put('\uFFFF' + field.name, field));
    }

    /** Returns the number of slots assigned so far. */
    public int slots() {
        return slots;
    }

    public boolean holdsNumbers(int slot) {
        return numberSlots.contains(slot);
    }

    /** Assigns a slot that holds numbers, and belongs to no field. */
    public int newNumberSlot() {
        int slot = newSlot();
        numberSlots.add(slot);
        return slot;
    }

    /** Returns the fields that a row's hash covers so far, in the order of their paths, or none if they are few. */
    public List<Hashed> hashed() {
        return hashed;
    }

    public Field member(Field parent, String name) {
        Field known = parent.members.get(name);
        return known != null ? known : discover(parent, name);
    }

    /** Declares a header's or schema's columns, and returns them in order. */
    public List<Field> declare(List<String> names) {
        List<Field> declared = names.stream().map(name -> member(root, name)).toList();
        for (int i = 0; i < declared.size(); i++) {
            declared.get(i).seen(0, i);
        }
        return declared;
    }

    private synchronized Field discover(Field parent, String name) {
        Field known = parent.members.get(name);
        if (known != null) {
            return known;
        }
        List<String> rests =
                new ArrayList<>((all && parent == root) || name.equals(Field.WITH_NULLS) ? List.of("") : List.of());
        for (String tail : parent.tails) {
            if (tail.startsWith(".")) {
                String path = tail.substring(1);
                FieldPaths.cuts(path).stream()
                        .filter(cut -> Spelling.fold(path.substring(0, cut)).equals(Spelling.fold(name)))
                        .forEach(cut -> rests.add(path.substring(cut)));
            }
        }
        // Unselected names only serve spelling suggestions. Limit them, since data used as keys yields endless names.
        if (rests.isEmpty() && ++remembered > MOST) {
            return unselected;
        }
        Field field = create(parent, name, parent == root ? name : parent.path + "." + name, rests, Field.NO_SLOT);
        // Only top-level fields are hashed, because a nested field's path may also be the name of another field.
        if (parent == root && field.slot != Field.NO_SLOT && projection.isHashed(name)) {
            toHash.put(name, new Hashed(name, Hashing.xxh3_128().hashCharsTo128Bits(name), field.slot));
            hashed = toHash.size() < WORTH_A_HASH ? List.of() : List.copyOf(toHash.values());
        }
        parent.members.put(name, field);
        return field;
    }

    private Field create(Field parent, String name, String path, List<String> rests, int lengthSlot) {
        List<String> tails =
                rests.stream().filter(rest -> !rest.isEmpty()).distinct().toList();
        Field field = new Field(name, path, parent, rests.contains("") ? newSlot() : Field.NO_SLOT, lengthSlot, tails);
        Map<String, List<String>> indexed = new LinkedHashMap<>();
        for (String tail : tails) {
            Matcher element = ELEMENT.matcher(tail);
            if (element.lookingAt()) {
                indexed.computeIfAbsent(element.group(), index -> new ArrayList<>())
                        .add(tail.substring(element.end()));
            }
        }
        indexed.forEach((index, further) -> field.elements.put(
                index,
                create(field, index, path + index, further, index.equals(Field.EVERY) ? newSlot() : Field.NO_SLOT)));
        return field;
    }

    private synchronized int newSlot() {
        if (slots >= MOST) {
            throw new RunException(
                    source + " has more than " + Words.number(MOST) + " different fields; name the columns to measure");
        }
        int slot = slots;
        slots = slot + 1;
        return slot;
    }
}

package dq.load.schema;

import dq.engine.Column;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field that was seen in a source. Fields form a tree whose root is the record, and an array's children have names
 * such as {@code [0]} and {@code [*]}. Several decoding threads add to the tree concurrently.
 *
 * <p>Which field a name in a rule refers to is known only after the source has been read, because {@code email} means
 * {@code Email} only if no record has {@code email}. So every field that a name could refer to gets a slot, which is a
 * numbered column in the spool.
 */
public final class Field {
    public static final String EVERY = "[*]";

    /**
     * The name of a synthetic member that no record has. In rows where the parent has null members, this member's slot
     * holds the parent's text with those nulls kept. Only a comparison as {@code json} reads it.
     */
    public static final String WITH_NULLS = "\uFFFFwith nulls";

    public static final int NO_SLOT = -1;

    public final String name;
    public final String path;
    public final @Nullable Field parent;

    /** The slot that holds this field's value, or {@link #NO_SLOT}. */
    public final int slot;

    /** For a {@code [*]} field, the slot that holds the lengths of the arrays. */
    public final int lengthSlot;

    /** Whether this field is {@code [*]} or lies under it, so that one record has a list of values. */
    public final boolean repeated;

    /** The remainders of the selected paths that go through this field. Each starts with a dot or a bracket. */
    public final List<String> tails;

    public final Map<String, Field> members = new ConcurrentHashMap<>();
    public final Map<String, Field> elements = new LinkedHashMap<>();

    /** For a {@code [*]} field, whether some record has an array here, even an empty one. */
    public volatile boolean arraySeen;

    private volatile long firstId = Long.MAX_VALUE;
    private int firstIndex;

    Field(String name, String path, @Nullable Field parent, int slot, int lengthSlot, List<String> tails) {
        this.name = name;
        this.path = path;
        this.parent = parent;
        this.slot = slot;
        this.lengthSlot = lengthSlot;
        this.tails = tails;
        repeated = lengthSlot != NO_SLOT || (parent != null && parent.repeated);
    }

    /** Notes that the well-formed record with this id has the field, at this index among its fields. */
    public void seen(long id, int index) {
        if (id < firstId) {
            synchronized (this) {
                if (id < firstId) {
                    firstId = id;
                    firstIndex = index;
                }
            }
        }
    }

    /** Returns the name of this field's column in the table. The field must be {@linkplain #isStored stored}. */
    public String column() {
        return "c" + (slot == NO_SLOT ? lengthSlot : slot);
    }

    /** Returns the name of the column that has this field's values in their own type, in a table that has one. */
    public String originalColumn() {
        return "o" + slot;
    }

    /** Returns the column that has this field's values as integers, in a table that has such a column. */
    public Column.Original asIntegers() {
        return new Column.Original(originalColumn(), "BIGINT");
    }

    /** Returns whether the job needs this field or anything nested in it. */
    public boolean isSelected() {
        return slot != NO_SLOT || !tails.isEmpty();
    }

    boolean wasSeen() {
        return firstId != Long.MAX_VALUE;
    }

    /** Returns whether the table has a column for this field. */
    public boolean isStored() {
        return slot != NO_SLOT || lengthSlot != NO_SLOT;
    }

    public long firstId() {
        return firstId;
    }

    public synchronized int firstIndex() {
        return firstIndex;
    }

    /** Returns the members that some record has, in the order in which they first appear in the source. */
    public List<Field> seenMembers() {
        return members.values().stream()
                .filter(Field::wasSeen)
                .sorted(Comparator.<Field>comparingLong(field -> field.firstId).thenComparingInt(Field::firstIndex))
                .toList();
    }

    /** Returns this field if it is in the set, or else the innermost enclosing {@code [*]} in the set, or else null. */
    public @Nullable Field nearestAmong(Set<Field> known) {
        for (Field level = this; level != null; level = level.parent) {
            if (known.contains(level) && (level == this || level.lengthSlot != NO_SLOT)) {
                return level;
            }
        }
        return null;
    }

    /** Returns the top-level field that contains this field, or this field itself if it is top-level. */
    public Field topLevel() {
        return parent == null || parent.parent == null ? this : parent.topLevel();
    }

    /** Returns this field and all its descendants. */
    public Stream<Field> tree() {
        return Stream.concat(
                Stream.of(this),
                Stream.concat(members.values().stream(), elements.values().stream())
                        .flatMap(Field::tree));
    }
}

package dq.load.schema;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field that a source was seen to have, in a tree whose root is the record. An array's children are named
 * {@code [0]} and {@code [*]}. Decoding threads grow the tree together.
 *
 * <p>Which field a rule's name means is known only when the source has been read, since {@code email} means
 * {@code Email} only if no record has {@code email}. So every field that a name could mean gets a slot in the spool.
 */
public final class Field {
    public static final String EVERY = "[*]";

    /**
     * The name of a member that no record has. Its slot holds its parent's text with the null members kept, in the rows
     * that have any. Only a comparison as {@code json} reads it.
     */
    public static final String WITH_NULLS = "\uFFFFwith nulls";

    public static final int NO_SLOT = -1;

    public final String name;
    public final String path;
    public final @Nullable Field parent;

    /** Where its value is spooled. */
    public final int slot;

    /** For {@code [*]}: where the lengths of the arrays are spooled. */
    public final int lengthSlot;

    /** Whether it lies in or under {@code [*]}, so that one record has a list of values. */
    public final boolean repeated;

    /** What remains of the selected paths that go through it, each starting with a dot or a bracket. */
    public final List<String> tails;

    public final Map<String, Field> members = new ConcurrentHashMap<>();
    public final Map<String, Field> elements = new LinkedHashMap<>();

    /** For {@code [*]}: whether some record has an array here, even an empty one. */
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

    /** Notes that a well-formed record has the field, as its index-th. */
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

    /** The name of its column in the table. It must be {@linkplain #isStored stored}. */
    public String column() {
        return "c" + (slot == NO_SLOT ? lengthSlot : slot);
    }

    /** Whether the job needs it, or something in it. */
    public boolean isSelected() {
        return slot != NO_SLOT || !tails.isEmpty();
    }

    boolean wasSeen() {
        return firstId != Long.MAX_VALUE;
    }

    /** Whether the table has a column for it. */
    public boolean isStored() {
        return slot != NO_SLOT || lengthSlot != NO_SLOT;
    }

    public long firstId() {
        return firstId;
    }

    public synchronized int firstIndex() {
        return firstIndex;
    }

    /** The members that some record has, in the order that the source brings them up. */
    public List<Field> seenMembers() {
        return members.values().stream()
                .filter(Field::wasSeen)
                .sorted(Comparator.<Field>comparingLong(field -> field.firstId).thenComparingInt(Field::firstIndex))
                .toList();
    }

    /** This field if it is among those, or else the innermost {@code [*]} above it that is. Null if there is neither. */
    public @Nullable Field nearestAmong(Set<Field> known) {
        for (Field level = this; level != null; level = level.parent) {
            if (known.contains(level) && (level == this || level.lengthSlot != NO_SLOT)) {
                return level;
            }
        }
        return null;
    }

    /** The member of the record that it is, or lies in. */
    public Field topLevel() {
        return parent == null || parent.parent == null ? this : parent.topLevel();
    }

    /** This field and all under it. */
    public Stream<Field> tree() {
        return Stream.concat(
                Stream.of(this),
                Stream.concat(members.values().stream(), elements.values().stream())
                        .flatMap(Field::tree));
    }
}

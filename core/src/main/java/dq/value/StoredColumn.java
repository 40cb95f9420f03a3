package dq.value;

import java.io.Serializable;

/**
 * A column and its stored type: the type in the source's own schema, which decides how its values are compared.
 *
 * @param scale how many digits follow the point in a decimal, or in the seconds of a time; it may be {@link #NO_SCALE}
 */
public record StoredColumn(String name, StoredType type, int scale) implements Serializable {
    public static final int NO_SCALE = -1;

    public StoredColumn(String name, StoredType type) {
        this(name, type, NO_SCALE);
    }
}

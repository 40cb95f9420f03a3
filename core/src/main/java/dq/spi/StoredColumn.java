package dq.spi;

import dq.value.StoredType;
import java.io.Serializable;

/** A column and its stored type: the type in the source's own schema, which decides how its values are compared. */
public record StoredColumn(String name, StoredType type) implements Serializable {}

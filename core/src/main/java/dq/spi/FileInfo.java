package dq.spi;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file that the following rows come from.
 *
 * @param label the file's path under the source's folder or glob; empty if the address names the file itself
 * @param partition the values that all its rows share, from folders such as {@code day=1}; "" means null
 * @param tableColumns the columns of the table that the file belongs to, if any. A column of the file is matched to
 *     them by name, or by position if it has a name such as {@code _col0}. Unmatched columns are left out
 * @param continued whether the rows follow those of an earlier split of the same file
 */
public record FileInfo(
        String address,
        String label,
        Map<String, String> partition,
        @Nullable List<String> tableColumns,
        boolean continued)
        implements Serializable {}

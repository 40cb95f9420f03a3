package dq.iceberg;

import dq.UsageException;
import dq.io.Address;
import dq.io.FileSystems;
import dq.pipeline.TableTarget;
import java.io.Writer;
import org.jspecify.annotations.Nullable;

/** Opens {@code --to iceberg:PATH}. It is public only for the service loader. */
public final class IcebergTarget implements TableTarget {
    @Override
    public String name() {
        return "iceberg";
    }

    @Override
    public Writer open(Address.ConnectorAddress table, @Nullable String input) {
        if (FileSystems.pluginIn(table.text()).isPresent()) {
            throw new UsageException(
                    table + " can be read, but not written: a commit needs a rename, which an object store lacks");
        }
        return new Appender(new TableFolder(table), input);
    }
}

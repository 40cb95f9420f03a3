package dq.io.hdfs;

import dq.io.Address;
import dq.io.FileIO;
import dq.io.FileSystemProvider;
import dq.io.FolderStore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The HDFS file system. An address without a host refers to the default cluster in Hadoop's settings. */
public final class HdfsProvider implements FileSystemProvider {
    private static final Pattern FORM = Pattern.compile(
            "hdfs://(?:(?:[A-Za-z0-9][A-Za-z0-9._-]*|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?)?/[^:\\p{Cntrl}]*");

    @Override
    public String name() {
        return "hdfs";
    }

    @Override
    public void check(String uri) {
        Matcher parts = FORM.matcher(uri);
        if (!parts.matches()
                || (parts.group(1) != null && Integer.parseInt(parts.group(1)) > 65_535)
                || (uri + "/").contains("/../")) {
            throw new IllegalArgumentException("an HDFS address is hdfs://HOST:PORT/PATH, hdfs://NAMESERVICE/PATH"
                    + " or hdfs:///PATH, with no \":\" or \"..\" in the path");
        }
    }

    @Override
    public FileIO fileIO(Address.Remote address) {
        return HdfsFileIO.open(address);
    }

    @Override
    public FolderStore store(Address.Remote address) {
        return HdfsFolderStore.open(address, System.getenv("HADOOP_CONF_DIR"));
    }
}

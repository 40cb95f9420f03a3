package dq.io;

/** A file system that addresses name by their scheme. To add one, implement this and list it in {@link FileSystems}. */
public interface FileSystemProvider {
    /** What its addresses start with before the colon, such as {@code hdfs}. */
    String scheme();

    /** Throws {@link IllegalArgumentException}, with a message for the user, unless the text is one of its addresses. */
    void check(String uri);

    /** Connects, in order to list and read files. */
    FileIO volume(Address.Remote address);

    /** Connects, in order to write files in the folder at that address. */
    FolderStore store(Address.Remote address);
}

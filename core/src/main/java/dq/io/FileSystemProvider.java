package dq.io;

import dq.Plugin;

/** A file system, selected by an address's scheme. To add one, implement this and list it in {@link FileSystems}. */
public interface FileSystemProvider extends Plugin {

    /** Throws {@link IllegalArgumentException}, with a message for the user, if the address is not valid. */
    default void check(String uri) {}

    /** Connects to the file system in order to list and read files. */
    FileIO fileIO(Address.Remote address);

    /** Connects to the file system in order to write files in the folder at the address. */
    FolderStore store(Address.Remote address);
}

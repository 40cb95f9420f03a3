/**
 * Addresses, and the reading and writing of files on any file system: listing, compression, lines and atomic writes.
 * Start at {@link dq.io.Address}, then read {@link dq.io.FileIO} for reading and {@link dq.io.FolderStore} for writing.
 * A new file system is a {@link dq.io.FileSystemProvider}.
 */
package dq.io;

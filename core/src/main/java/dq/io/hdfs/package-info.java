/** HDFS, through Hadoop's client. Start at {@link dq.io.hdfs.HdfsProvider}. */
package dq.io.hdfs;

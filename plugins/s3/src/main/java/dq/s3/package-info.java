/** Reads and writes {@code s3://} addresses with the AWS SDK. Start at {@link dq.s3.S3Provider}. */
package dq.s3;

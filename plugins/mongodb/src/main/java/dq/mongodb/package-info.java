/** Reads MongoDB's collections, and stores results in one. Start at {@link dq.mongodb.MongoConnector}. */
package dq.mongodb;

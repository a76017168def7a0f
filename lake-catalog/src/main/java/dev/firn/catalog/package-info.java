/** How to let Firn use a kind of Iceberg catalog that it does not know. */
package dev.firn.catalog;

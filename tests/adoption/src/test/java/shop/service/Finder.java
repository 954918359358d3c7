package shop.service;

public interface Finder<K, T> {
  /**
   * Looks one up by its key.
   *
   * @param key the key, as printed
   */
  T get(K key);
}

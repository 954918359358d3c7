package shop.model;

public class Reply<T> {
  public int code;
  public String msg;
  public T data;
}

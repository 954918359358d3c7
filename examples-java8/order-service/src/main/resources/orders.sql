CREATE TABLE orders (
  order_no       VARCHAR(20) PRIMARY KEY,
  customer_id    VARCHAR(20) NOT NULL,
  status         VARCHAR(10) NOT NULL,
  amount         DECIMAL(19, 2) NOT NULL,
  receiver_name  VARCHAR(50) NOT NULL,
  receiver_phone VARCHAR(20) NOT NULL,
  placed_on      DATE NOT NULL
);

-- Sample data, dated from today so that there are always recent orders.
INSERT INTO orders VALUES
  ('20250115001', 'C1001', 'SHIPPED',   299.90,  '张三 (sample)', '13800000001', CURRENT_DATE - 1),
  ('20250115002', 'C1001', 'PAID',      1280.00, 'Sample Buyer',  '13800000002', CURRENT_DATE - 5),
  ('20250115003', 'C1001', 'DELIVERED', 45.50,   '张三 (sample)', '13800000001', CURRENT_DATE - 20),
  ('20250115004', 'C1002', 'CANCELLED', 88.00,   '李四 (sample)', '13800000003', CURRENT_DATE - 2);

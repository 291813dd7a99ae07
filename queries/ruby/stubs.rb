# What every object has. The rest of the standard library has no types to carry.

class Object
  def dup = self
  def clone = self
  def freeze = self
  def tap = self
  def itself = self
  def raise; end
  def puts; end
  def format; end
  def lambda; end
  def proc; end
  def loop; end
  def block_given?; end
  def nil?; end
  def is_a?; end
  def respond_to?; end
  def to_s; end
  def inspect; end
  def private_constant; end
  def attr_writer; end
end

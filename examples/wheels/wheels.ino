// Two DC motors on an L298N or TB6612 driver, for Toddle's TwoWheels body.
//
// Toddle sends "M LEFT RIGHT\n", each from -255 to 255, and this answers "ok\n".
// If no good line comes for 300 ms, it stops the motors by itself.

const int LEFT[] = {5, 4, 7};   // PWM, forward, back
const int RIGHT[] = {6, 8, 9};
const unsigned long PATIENCE_MS = 300;

char line[24];
unsigned int length = 0;
unsigned long heardAt = 0;

void turn(const int pins[], int speed) {
  digitalWrite(pins[1], speed > 0);
  digitalWrite(pins[2], speed < 0);
  analogWrite(pins[0], abs(speed));
}

void setup() {
  for (int n = 0; n < 3; n++) {
    pinMode(LEFT[n], OUTPUT);
    pinMode(RIGHT[n], OUTPUT);
  }
  Serial.begin(115200);
}

void obey() {
  int left, right;
  char more;
  if (sscanf(line, "M %4d %4d %c", &left, &right, &more) != 2) return;
  if (abs(left) > 255 || abs(right) > 255) return;
  turn(LEFT, left);
  turn(RIGHT, right);
  heardAt = millis();
  Serial.print("ok\n");
}

void loop() {
  if (millis() - heardAt > PATIENCE_MS) {
    turn(LEFT, 0);
    turn(RIGHT, 0);
  }
  if (!Serial.available()) return;
  char next = Serial.read();
  if (next == '\n') {
    if (length < sizeof line) {  // a longer line is noise
      line[length] = 0;
      obey();
    }
    length = 0;
  } else if (length < sizeof line) {
    line[length++] = next;
  }
}
